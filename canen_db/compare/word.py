"""The evidence on one word: who uses it, its neighbours, and tweets to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from canen_db.base.displayable import Displayable
from canen_db.base.errors import CanenError
from canen_db.base.regions import POOLED
from canen_db.base.wording import listed
from canen_db.compare import examples, grouping, spaces, storage
from canen_db.compare.examples import Space
from canen_db.compare.grouping import BY_REGION, Grouping
from canen_db.filters.selection import resolve
from canen_db.models.vectors import read_embeddings
from canen_db.store.database import Connection, Database
from canen_db.store.rows import records, value
from canen_db.store.sql_files import query
from canen_db.text import tokens
from canen_db.text.profiles import Profile, get_profile, revision_of
from canen_db.text.tokenise import tokenise

# A word with fewer uses in a group has not moved far from the random vector that it began as.
FEWEST_USES = 5
_FEWEST_OF_A_NEIGHBOUR = 20


@dataclass(frozen=True)
class Word(Displayable):
    # As the profile writes it.
    word: str
    filter: str
    group_by: str
    # Empty if none were chosen.
    regions: Sequence[str]
    # A row for each group: its uses, authors and neighbours. Then the tweets, most typical first.
    groups: pl.DataFrame
    examples: pl.DataFrame
    # The word's rows of `discoveries`, among these groups.
    discoveries: pl.DataFrame
    # Where the vectors came from. None if there are none, and then the tweets are drawn at random.
    source: str | None


@dataclass(frozen=True)
class Asked:
    """What is None or empty is taken from the latest discovery that agrees with the rest."""

    filter: str | None
    regions: Sequence[str]
    group_by: str | None
    profile: Profile | None


def look_up(db: Database, text: str, asked: Asked, n_examples: int) -> Word:
    with db.read() as con:
        run = _latest_discovery(db, con, asked)
    profile = asked.profile or get_profile(run.get("profile", "canen"))
    form = _form(text, profile)
    tokens.update(db, profile)
    with db.read() as con:
        selection = resolve(con, _filter(con, asked, run, profile), run.get("seed", 0), db.console)
        regions = [one for one in asked.regions if one != POOLED] or run.get("regions", ())
        groups = grouping.checked(con, selection, regions, asked.group_by or run.get("group_by"))
        groups = groups.or_unnamed(con).signed(con, db.console)
        groups.define(con)
        profile_id = tokens.profile_id(con, profile)
        counts = con.sql(query("compare/group_words"), params=[profile_id]).pl()
        if (word_id := counts.filter(word=form)["word_id"].first()) is None:
            raise CanenError(f"No tweet of '{selection.name}' has the word '{form}'.")
        usage = con.sql(query("compare/word_usage"), params=[profile_id, word_id]).pl()
        source, shared, by_group = _spaces(con, run, groups, profile)
        found = con.sql(query("compare/word_ranks"), params=[run.get("content"), form]).pl()
        chosen = examples.choose(con, profile_id, counts, [form], shared, n_examples)
        texts = (
            "select tweet_key, user_id, tweet_id, created_at, text from tweets where tweet_key in ?"
        )
        tweets = con.sql(texts, params=[chosen["tweet_key"].to_list()]).pl()

    neighbours = [
        _neighbours(form, by_group.get(name), counts.filter(group_name=name))
        for name in usage["group_name"]
    ]
    shown = chosen.join(tweets, on="tweet_key", maintain_order="left")
    return Word(
        form,
        selection.name,
        groups.group_by,
        groups.regions,
        usage.with_columns(neighbours=pl.Series(neighbours, dtype=pl.List(pl.String))),
        shown.select("group_name", *tweets.columns[1:], "typicality"),
        found,
        source,
    )


def _latest_discovery(db: Database, con: Connection, asked: Asked) -> dict[str, Any]:
    wanted = {
        "filter": asked.filter and resolve(con, asked.filter, 0, db.console).name,
        "group_by": asked.group_by and grouping.spelled(asked.group_by),
        "profile": asked.profile and asked.profile.name,
    }
    regions, is_stale = set(asked.regions) - {POOLED}, False
    for run in records(con, "from internal.stamped_discoveries order by discovery_id desc"):
        if POOLED in asked.regions:
            has_regions = not run["regions"]
        elif run["group_by"] == BY_REGION:
            has_regions = regions <= set(run["group_names"])
        else:
            has_regions = not regions or regions == set(run["regions"])
        if has_regions and all(run[name] == given for name, given in wanted.items() if given):
            # Vectors from another revision of the profile would not match today's tokens.
            if run["is_current"] and run["profile_revision"] == revision_of(run["profile"]):
                return run
            is_stale = True
    if is_stale:
        db.console.warn(
            "The tweets, a filter or the profile changed after the discovery. Run it again."
        )
    return {}


def _filter(con: Connection, asked: Asked, run: dict[str, Any], profile: Profile) -> str:
    """Without a filter or a discovery, take the largest selection that has models."""
    largest = (
        "select filter from models where is_current and not is_control and profile = ? "
        "and n_documents = 0 order by filter = 'all_tweets' desc, n_tokens desc, filter limit 1"
    )
    return str(
        asked.filter or run.get("filter") or value(con, largest, [profile.name]) or "all_tweets"
    )


def _form(text: str, profile: Profile) -> str:
    (sentences,) = tokenise(pl.Series([text], dtype=pl.String), profile).sentences()
    words = [word for sentence in sentences for word in sentence]
    if len(words) != 1:
        left = f"makes {len(words)} words of it: {listed(words)}" if words else "removes it"
        raise CanenError(
            f"'{text}' is not one word to the {profile.name} profile, which {left}. Give one word, "
            "or another --profile."
        )
    return words[0]


def _spaces(
    con: Connection, run: dict[str, Any], groups: Grouping, profile: Profile
) -> tuple[str | None, Space | None, dict[str, Space]]:
    """Return where vectors come from, one space for all groups' contexts, and each group's own."""
    if run and (found := storage.read_vectors(con, run["content"], len(run["group_names"]))):
        own = (Space(found.words, vectors) for vectors in found.by_group)
        source = f"the models of discovery {run['discovery_id']} ({run['settings']})"
        return (
            source,
            Space(found.words, found.pooled),
            dict(zip(run["group_names"], own, strict=True)),
        )
    asked = [groups.selection.name, profile.name, list(groups.regions), profile.revision]
    models = con.execute(query("compare/region_models"), asked).fetchall()
    if not models:
        return None, None, {}
    # Other groups than regions have no model each, but any model can weigh their contexts.
    models = models if groups.group_by == BY_REGION else models[:1]
    embeddings = read_embeddings(con, [model_id for _, model_id, _ in models])
    by_region = {r: Space(embeddings[key].words, embeddings[key].vectors) for r, key, _ in models}
    source = (
        f"model{'s' * (len(models) > 1)} {listed(map(str, sorted(embeddings)))} ({models[0][2]})"
    )
    return source, by_region[models[0][0]], by_region if groups.group_by == BY_REGION else {}


def _neighbours(form: str, space: Space | None, counts: pl.DataFrame) -> list[str] | None:
    if (
        not space
        or form not in space.words
        or counts.filter(word=form)["n_uses"].sum() < FEWEST_USES
    ):
        return None
    common = counts.filter(pl.col("n_uses") >= _FEWEST_OF_A_NEIGHBOUR)["word"].to_list()
    is_allowed = pl.Series(space.words).is_in([*common, form]).to_numpy()
    row = np.array([space.words.index(form)])
    return spaces.nearest(space.vectors, space.words, row, is_allowed)[0]
