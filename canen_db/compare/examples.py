"""Choosing the tweets that best show how a group's use of a word differs from the others'."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from canen_db.base.arrays import Floats, Matrix, Positions
from canen_db.compare.contexts import context_vectors, windows
from canen_db.models.vectors import Embedding
from canen_db.stats.vectors import unit
from canen_db.store.database import Connection
from canen_db.store.sql_files import query


def choose(
    con: Connection,
    profile_id: int | None,
    counts: pl.DataFrame,
    words: Sequence[str],
    model: Embedding | None,
    n: int,
) -> pl.DataFrame:
    """Return n tweets of `grouped` for each word and group. With no vectors, they are random.

    `counts` has the rows of compare/group_words.sql.
    """
    names = dict(counts.filter(pl.col("word").is_in(words)).select("word_id", "word").rows())
    uses = con.sql(query("compare/word_uses"), params=[profile_id, list(names)]).pl()
    contexts = _context_vectors(model, counts) if model else None
    chosen = []
    for of_word in uses.partition_by("word_id"):
        word_id = of_word["word_id"][0]
        scores = pl.Series(typicality(of_word, word_id, *contexts)) if contexts else None
        of_word = of_word.with_columns(
            typicality=pl.lit(scores, pl.Float64), word=pl.lit(names[word_id])
        )
        chosen.append(best(of_word, n))
    place = pl.int_range(1, pl.len() + 1).over("word", "group_name").alias("place")
    return pl.concat(chosen).select("word", "group_name", place, "tweet_key", "typicality")


def typicality(uses: pl.DataFrame, word_id: int, rows: Positions, vectors: Matrix) -> Floats:
    """Return how much closer each tweet's context is to its group's mean than to the others'.

    `uses` has `group_name`, `author` and `word_ids`, and `rows` gives each word id's row in
    `vectors`, or -1. Each author counts once in a mean, and is left out for their own tweets.
    """
    ids = uses["word_ids"].explode().to_numpy()
    positions = np.flatnonzero(np.abs(ids) == word_id)
    tweets = np.searchsorted(uses["word_ids"].list.len().cum_sum(), positions, side="right")
    around = rows[windows(ids, positions)]
    owners = np.broadcast_to(tweets[:, None], around.shape)[around >= 0]
    sums = _summed(vectors, around[around >= 0], owners, len(uses))
    n_words = np.bincount(owners, minlength=len(uses))

    groups, units = (
        uses.select(pl.struct(names).rank("dense") - 1).to_series().to_numpy()
        for names in (["group_name"], ["group_name", "author"])
    )
    by_unit = _summed(sums, np.arange(len(uses)), units, units.max() + 1)
    by_unit /= np.maximum(np.bincount(units, n_words), 1)[:, None]
    _, firsts = np.unique(units, return_index=True)
    by_group = _summed(by_unit, np.arange(len(firsts)), groups[firsts], groups.max() + 1)
    group_sums = by_group[groups[firsts]]
    directions = unit(group_sums - by_unit) - unit(by_group.sum(axis=0) - group_sums)
    towards = np.einsum("ij,ij->i", sums, directions[units])
    # Dividing by sqrt(n), not by n, keeps a context of one word from beating a whole sentence.
    return np.asarray(towards / np.sqrt(np.maximum(n_words, 1)))


def _summed(vectors: Matrix, rows: Positions, into: Positions, n_sums: int) -> Matrix:
    """Return n_sums sums of vectors, where the vector in rows[i] goes into the sum into[i]."""
    ones = np.ones(len(rows), np.float32)
    return np.asarray(csr_array((ones, (into, rows)), (n_sums, len(vectors))) @ vectors)


def best(uses: pl.DataFrame, n: int) -> pl.DataFrame:
    """Return each group's n most typical tweets, no two of one author or with the same words."""
    return (
        uses.sort("group_name", "typicality", "digest", descending=[False, True, False])
        .unique(["group_name", "word_ids"], keep="first", maintain_order=True)
        .unique(["group_name", "author"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("group_name") < n)
    )


def _context_vectors(model: Embedding, counts: pl.DataFrame) -> tuple[np.ndarray, Matrix]:
    """Return each word id's row (or -1), and the context vectors in those rows."""
    totals = counts.group_by("word", "word_id").agg(pl.col("n_uses").sum())
    known = pl.DataFrame({"word": model.words}).join(
        totals, on="word", how="left", maintain_order="left"
    )
    known = known.fill_null(0)
    rows = np.full(int(totals["word_id"].to_numpy().max()) + 1, -1)
    rows[known["word_id"].to_numpy()] = np.arange(len(known))
    rows[0] = -1
    frequencies = known["n_uses"].to_numpy() / totals["n_uses"].to_numpy().sum()
    return rows, context_vectors(model.vectors, frequencies)
