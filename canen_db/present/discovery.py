"""Describes a discovery: the words that one group uses differently from the other groups."""

from collections.abc import Callable, Iterator

import polars as pl

from canen_db.base.regions import group_noun
from canen_db.base.wording import counted
from canen_db.present import labels
from canen_db.present.blocks import Block, Caveat, Paragraph, Table
from canen_db.stats.intervals import ALPHA

IS_SIGNIFICANT = pl.col("q_value") <= ALPHA
_N_NEIGHBOURS = 4


def describe(
    words: pl.DataFrame, run_query: Callable[..., pl.DataFrame], top: int, hide_names: bool
) -> Iterator[Block]:
    """Describe one discovery's rows of `discoveries`. `run_query` is `Corpus.sql`."""
    shown = (words.remove("is_name") if hide_names else words).head(top)
    first = words.row(0, named=True)
    columns = shown.select(
        pl.when("is_name").then(pl.col("word") + "*").otherwise("word").alias("word"),
        *("rank", "q_value"),
        pl.col("neighbours", "other_neighbours").list.head(_N_NEIGHBOURS),
        *("score", "n_uses", "n_authors"),
    )
    tweets = labels.tweets(first["filter"], first["group_by"], first["regions"])
    subtitle = f"{tweets}; {first['profile']} profile, {first['settings']}, seed {first['seed']}"
    yield Table.from_frame(columns, title(words), subtitle).drop_empty_columns()
    if shown["is_name"].any():
        yield Paragraph(
            "* marks a likely name: a word that is usually capitalised. --hide-names hides them."
        )
    yield Paragraph(_significance(words))
    yield Caveat(
        "A difference in use may come from a local topic or name, and not from a new sense. To "
        "tell which, read the tweets with `canen word`."
    )
    scores = "from change_scores where discovery_id = ? and is_current and lookup = 'profile'"
    yield from score_tables(run_query(scores, [first["discovery_id"]]))


def title(words: pl.DataFrame) -> str:
    return f"Words that {words['focus'][0]} uses differently from {words['controls'][0]}"


def score_tables(scores: pl.DataFrame) -> Iterator[Table]:
    """Describe the discoveries' rows of change_scores."""
    columns = [
        *("testset", "focus", "discovery_id", "accuracy", "spearman", "low", "high", "p_value"),
        *("auc", "n_words", "n_missing", "filter", "controls", "profile", "settings", "seed"),
    ]
    for rows in scores.sort("discovery_id", "testset").partition_by("group_by"):
        yield labels.score_table(rows, columns, "Discovery's scores on the test sets", n_keys=3)


def _significance(words: pl.DataFrame) -> str:
    ranked = f"The view `discoveries` has all {counted(len(words), 'ranked word')}."
    if not words["q_value"].count():
        return f"{ranked} No word was tested, so the top of the ranking may be chance."
    if not (n_significant := len(words.filter(IS_SIGNIFICANT))):
        return f"{ranked} No word reaches q <= {ALPHA}, so the top of the ranking may be chance."
    return (
        f"{ranked} For {counted(n_significant, 'word')}, the contexts differ significantly "
        f"(q <= {ALPHA}) between the authors in {words['focus'][0]} and all other authors. A word "
        "can also be significant because a word that often occurs beside it differs, or because "
        f"one of the other {group_noun(words['group_by'][0])}s uses it differently."
    )
