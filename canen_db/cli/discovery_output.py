"""How a discovery, and the evidence on one word, are shown."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from canen_db.base.wording import counted
from canen_db.cli import tables
from canen_db.compare.grouping import BY_REGION
from canen_db.stats.intervals import ALPHA

if TYPE_CHECKING:
    from canen_db.compare.word import Word
    from canen_db.corpus import Corpus

_NEIGHBOURS_SHOWN = 4


def print_discovery(corpus: "Corpus", words: pl.DataFrame, top: int, hide_names: bool) -> None:
    about = words.row(0, named=True)
    shown = (words.remove("is_name") if hide_names else words).head(top)
    table = shown.select(
        pl.when("is_name").then(pl.col("word") + "*").otherwise("word").alias("word"),
        *("rank", "score", "q_value", "n_uses", "n_authors"),
        pl.col("neighbours").list.head(_NEIGHBOURS_SHOWN).list.join(", ").alias("near it there"),
        pl.col("other_neighbours").list.head(_NEIGHBOURS_SHOWN).list.join(", ").alias("elsewhere"),
    )
    table = table.drop(name for name in ("q_value", "n_authors") if not words[name].count())
    title = f"Words that {about['focus']} uses differently from {about['controls']}"
    tweets = _tweets(about["filter"], about["group_by"], about["regions"])
    how = f"{about['profile']} profile, {about['settings']}, seed {about['seed']}"
    tables.print_frame(table, f"{title}\n{tweets}; {how}")
    if shown["is_name"].any():
        tables.print_paragraph(
            "* is a likely name: it mostly has a capital. --hide-names hides them."
        )
    tables.print_paragraph(_tally(words))
    tables.print_paragraph(
        "A difference of use may be a local topic or name, and not a new sense. Only the tweets "
        "can tell: see `canen word DB WORD`."
    )
    scores = "from change_scores where discovery_id = ? and is_current and lookup = 'profile'"
    if len(found := corpus.sql(scores, [about["discovery_id"]])):
        print()
        print_scores(found)


def _tweets(filter: str, group_by: str, regions: Sequence[str]) -> str:
    if group_by == BY_REGION:
        return filter
    return f"{filter}{' of ' * bool(regions)}{', '.join(regions)}, by {group_by}"


def print_scores(scores: pl.DataFrame) -> None:
    """Print rows of change_scores that are discoveries'."""
    shown = scores.sort("discovery_id", "testset").select(
        *("testset", "focus", "accuracy", "spearman", "low", "high", "p_value", "auc"),
        *("n_words", "n_missing", "filter", "controls", "group_by", "profile", "settings"),
        *("seed", "discovery_id"),
    )
    shown = tables.filled(shown)
    tables.print_rows(shown.columns, shown.rows(), "Discovery's score on the test sets", fold=True)


def _tally(words: pl.DataFrame) -> str:
    ranked = f"All {counted(len(words), 'ranked word')} are in `discoveries`."
    if not words["q_value"].count():
        return f"{ranked} None was tested, so the top may be chance."
    if not (n_found := int((words["q_value"] <= ALPHA).sum())):
        return f"{ranked} None reaches q <= {ALPHA}, so the top may be chance."
    return (
        f"{ranked} For {n_found:,}, the contexts differ beyond chance (q <= {ALPHA}) between the "
        "focus's authors and all the rest. That takes in the companions of a word that differs, "
        "and words on which another group is the odd one."
    )


def print_word(found: "Word") -> None:
    noun = "region" if found.group_by == BY_REGION else "group"
    groups = found.groups.with_columns(pl.col("neighbours").list.join(", ")).rename(
        {"group_name": noun}
    )
    groups = tables.filled(groups)
    tweets = _tweets(found.filter, found.group_by, found.regions)
    rows = [["" if cell is None else cell for cell in row] for row in groups.rows()]
    tables.print_rows(groups.columns, rows, f"'{found.word}' in {tweets}")
    for row in found.discoveries.iter_rows(named=True):
        tested = "untested" if row["q_value"] is None else f"q = {row['q_value']:.2g}"
        tables.print_paragraph(
            f"For {row['focus']} against {row['controls']} it has rank {row['rank']:,} of "
            f"{row['n_ranked']:,} ({tested}; discovery {row['discovery_id']})."
        )
    tables.print_paragraph(
        f"Vectors are from {found.source}. The tweets are chosen for their contrast, so they can "
        f"differ even where the {noun}s do not."
        if found.source
        else "There are no neighbours, and the tweets are drawn at random, until you run "
        "`canen discover` or `canen train` on these tweets."
    )
    for (name,), own in found.examples.group_by("group_name", maintain_order=True):
        print()
        tables.print_paragraph(str(name))
        for tweet in own.iter_rows(named=True):
            tables.print_paragraph(_quoted(tweet), "  - ")


def _quoted(tweet: dict[str, Any]) -> str:
    date = tweet["created_at"] and f"{tweet['created_at']:%Y-%m-%d}"
    credit = ", ".join(part for part in (tweet["user_id"], date) if part)
    return " ".join(tweet["text"].split()) + f" ({credit})" * bool(credit)
