"""One discovery, from the selection to the stored ranking."""

from pathlib import Path

import numpy as np
import polars as pl

from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError, unknown
from canen_db.base.wording import counted, listed
from canen_db.compare import (
    examples,
    grouped_text,
    grouping,
    joint,
    proper_names,
    ranking,
    storage,
    usage,
)
from canen_db.compare.grouped_text import GroupedText
from canen_db.compare.grouping import BY_REGION, Grouping
from canen_db.compare.joint import Vectors
from canen_db.compare.options import DiscoveryOptions
from canen_db.compare.usage import Usage
from canen_db.evaluate import score_discoveries
from canen_db.filters.selection import resolve
from canen_db.jobs.resources import Resources
from canen_db.models.stamps import InputStamps
from canen_db.spool.streamer import Streamer
from canen_db.stats.permutation import FEWEST_A_SIDE, AuthorSides
from canen_db.store.database import Database
from canen_db.store.sql_files import query
from canen_db.text import tokens

# The words whose tweets are kept for the report, and how many each group gives.
_N_ILLUSTRATED, _N_EXAMPLES = 50, 3


def discover(db: Database, asked: DiscoveryOptions, resources: Resources) -> pl.DataFrame:
    """Rank the words that the groups share, and return the stored rows."""
    groups, group_names = _groups(db, asked)
    with db.scratch() as folder:
        while True:
            tokens.update(db, asked.recipe.profile)
            with db.console.bar("Selecting tweets"), db.read() as con:
                # Checked under the same lock as the reading, as tweets may arrive at any time.
                if tokens.n_waiting(con, asked.recipe.profile):
                    continue
                profile_id = tokens.profile_id(con, asked.recipe.profile)
                gathered = grouped_text.gather(con, groups, group_names, profile_id, folder)
                stamps = InputStamps(con).of(groups.selection)
                capitals = proper_names.capitalised(con, groups, asked.recipe.profile)
                break
        content = asked.recipe.discovery_content(gathered.digest, asked.seed)
        text = Streamer(gathered.subset, asked.seed, asked.recipe.params.min_count)
        with db.console.bar("Counting authors", gathered.subset.n_tokens) as advance:
            used = usage.count(gathered, text, advance)
        _check_shared(db, asked, gathered, used)
        with db.read() as con:
            vectors = storage.read_vectors(con, content, len(group_names))
        if vectors:
            db.console.note("The models of these tweets are stored already, so none is trained.")
        else:
            vectors = _train(db, asked, gathered, text, used, folder, resources)

        focus = group_names.index(asked.focus)
        comparison = ranking.Comparison(gathered, text, used, vectors, focus, asked.min_uses)
        if not (n_shared := len(comparison.shared)):
            raise _too_rare()
        voices, is_tested = _voices(db, gathered, focus)
        with db.console.bar("Comparing contexts", n_shared) as advance:
            distances = ranking.context_distances(comparison, voices, asked.seed, advance)
        with db.console.bar("Finding neighbours"):
            words = ranking.ranked(comparison, distances, is_tested, capitals)

    with db.console.bar("Choosing tweets"), db.read() as con:
        if InputStamps(con).of(groups.selection) != stamps:
            raise _changed()
        groups.define(con)
        counts = con.sql(query("compare/group_words"), params=[profile_id]).pl()
        top = words.sort("rank")["word"].head(_N_ILLUSTRATED).to_list()
        space = examples.Space(vectors.words, vectors.pooled)
        chosen = examples.choose(con, profile_id, counts, top, space, _N_EXAMPLES)
    about = {
        "filter": groups.selection.name,
        "group_by": groups.group_by,
        "regions": list(groups.regions),
        "group_names": group_names,
        "focus": asked.focus,
        "seed": asked.seed,
        "min_uses": asked.min_uses,
        "content": content,
        "pooled_content": stamp(content, "pooled"),
        "input_stamps": stamps,
    }
    with db.waiting().write() as con:
        storage.store_vectors(con, content, vectors)
        discovery_id = storage.store(con, asked.recipe, about, words, chosen)
        score_discoveries.score_all(con, as_typed=False)
        own = "from discoveries where discovery_id = ?"
        found: pl.DataFrame = con.sql(own, params=[discovery_id]).pl()
    if found.is_empty():
        raise _changed()
    return found


def _changed() -> CanenError:
    return CanenError("The tweets or a filter changed meanwhile. Run the discovery again.")


def _groups(db: Database, asked: DiscoveryOptions) -> tuple[Grouping, list[str]]:
    """Mistakes show here, before the work."""
    with db.read() as con:
        selection = resolve(con, asked.filter, asked.seed, db.console)
        groups = grouping.checked(con, selection, asked.regions, asked.group_by)
        if groups.group_by == BY_REGION and groups.regions:
            groups = grouping.checked(con, selection, [*groups.regions, asked.focus], None)
        found = groups.names(con)
        n_tweets = groups.n_left_out(con)
    if len(found) < 2:
        remedy = "Widen the filter"
        if groups.group_by == BY_REGION and n_tweets:
            remedy = "Give tweets a region as you load them (--region, --map region=COLUMN)"
        raise CanenError(
            f"A discovery compares two {groups.noun}s or more, and '{selection.name}' has tweets "
            f"of {listed(found) or 'none'}. {remedy}, or form groups with --group-by."
        )
    if asked.focus not in found:
        raise unknown(f"{groups.noun} among these tweets named", asked.focus, found)
    if groups.group_by == BY_REGION and (empty := sorted(set(groups.regions) - set(found))):
        raise CanenError(f"'{selection.name}' has no tweets of {listed(empty)}.")
    if n_tweets:
        db.console.warn(f"Leaving out {counted(n_tweets, 'tweet')} with no {groups.noun}.")
    with db.read() as con:
        return groups.signed(con, db.console), found


def _check_shared(
    db: Database, asked: DiscoveryOptions, gathered: GroupedText, used: Usage
) -> None:
    is_common = used.uses >= asked.min_uses
    n_common, n_shared = is_common.sum(axis=1), int(is_common.all(axis=0).sum())
    poorest = gathered.names[n_common.argmin()]
    n_words = counted(int(n_common.min()), "word")
    lack = f"{poorest} has {n_words} with {counted(asked.min_uses, 'use')}"
    remedies = ["lower --min-uses"] * (asked.min_uses > 1 and bool(used.uses.any(axis=1).all()))
    remedies += [f"leave {poorest} out"] * (poorest != asked.focus and len(n_common) > 2)
    remedy = f"To rank more, {' or '.join(remedies) or 'select more tweets or lower --min-count'}."
    if not n_shared:
        raise CanenError(f"No word is common enough in every group: {lack}. {remedy}")
    if 4 * n_common.min() < np.median(n_common):
        db.console.warn(f"Only {n_shared:,} words are ranked, as {lack}. {remedy}")


def _too_rare() -> CanenError:
    return CanenError(
        "No shared word reaches the minimum count once authors are capped. Lower --min-count."
    )


def _train(
    db: Database,
    asked: DiscoveryOptions,
    gathered: GroupedText,
    text: Streamer,
    used: Usage,
    folder: Path,
    resources: Resources,
) -> Vectors:
    with db.console.bar("Capping authors", gathered.subset.n_tokens) as advance:
        subset, groups = usage.capped(gathered, text, used, folder / "capped", advance)
    if not (capped := Streamer(subset, asked.seed, asked.recipe.params.min_count)).words:
        raise _too_rare()
    if gathered.has_authors:
        db.console.note(
            f"The cap on authors takes {1 - subset.n_tokens / text.n_tokens:.1%} of the tokens."
        )
    return joint.train(capped, groups, asked.recipe.params, asked.seed, resources, db.console)


def _voices(db: Database, gathered: GroupedText, focus: int) -> tuple[AuthorSides, bool]:
    """Return the voices, and whether they are authors, and enough for a test."""
    in_focus = gathered.groups == focus
    if not gathered.has_authors:
        cause = "The tweets of some group have no authors"
    elif (voices := AuthorSides.of(gathered.authors, in_focus)).are_enough:
        return voices, True
    else:
        cause = (
            f"{counted(int(voices.in_focus.sum()), 'author')} against {(~voices.in_focus).sum():,} "
            f"are too few to permute (it takes {FEWEST_A_SIDE} a side, and about 13 in all)"
        )
    db.console.warn(
        f"{cause}, so nothing is tested and q_value is NULL. The ranking cannot tell a group's "
        "way with a word from one author's."
    )
    return AuthorSides.of(grouped_text.lots(gathered.groups), in_focus), False
