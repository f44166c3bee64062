"""Ranking the words that all groups share, from their vectors and their contexts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from canen_db.base.arrays import Floats, Matrix, Positions
from canen_db.compare import spaces
from canen_db.compare.contexts import Contexts
from canen_db.compare.grouped_text import GroupedText
from canen_db.compare.joint import Vectors
from canen_db.compare.usage import Usage
from canen_db.spool.streamer import Streamer
from canen_db.stats import permutation, residuals
from canen_db.stats.permutation import AuthorSides
from canen_db.stats.vectors import unit


@dataclass(frozen=True)
class Comparison:
    gathered: GroupedText
    # The whole text, with no cap. `usage` has a column for each of its words.
    text: Streamer
    usage: Usage
    vectors: Vectors
    focus: int
    min_uses: int

    @cached_property
    def rows(self) -> Positions:
        """The row in `vectors` of each of the text's words, or -1 if the cap left it too rare."""
        row_of = {word: row for row, word in enumerate(self.vectors.words)}
        return np.array([row_of.get(word, -1) for word in self.text.words], dtype=np.int64)

    @cached_property
    def shared(self) -> Positions:
        """The words that are ranked."""
        return np.flatnonzero((self.usage.uses.min(axis=0) >= self.min_uses) & (self.rows >= 0))


def context_distances(
    comparison: Comparison, voices: AuthorSides, seed: int, advance: Callable[[int], None]
) -> Floats:
    """Return a row for each shared word: its distance under the true labelling, then the others."""
    text, shared = comparison.text, comparison.shared
    contexts = Contexts(text, voices.of_tweets, _context_vectors(comparison))
    labellings = voices.labellings(seed)
    found = np.empty((len(shared), labellings.shape[1]))
    for row, (own, means) in zip(found, contexts.of(shared), strict=True):
        row[:] = permutation.distances(labellings, own, means)
        advance(1)
    return found


def _context_vectors(comparison: Comparison) -> Matrix:
    """Words that a few authors keep to themselves, such as local names, count for less."""
    rows, counts = comparison.rows, comparison.text.counts
    known = np.flatnonzero(rows >= 0)
    pooled = comparison.vectors.pooled
    vectors = np.zeros((len(rows), pooled.shape[1]), np.float32)
    vectors[known] = spaces.for_contexts(pooled[rows[known]], counts[known] / counts.sum())
    vectors /= comparison.usage.concentration[:, None].astype(np.float32)
    return vectors


def ranked(
    comparison: Comparison, distances: Floats, is_tested: bool, capitals: Mapping[str, int]
) -> pl.DataFrame:
    shared, focus = comparison.shared, comparison.focus
    words = [comparison.text.words[word] for word in shared]
    uses = comparison.usage.uses[:, shared]
    gaps = spaces.gaps(comparison.vectors.by_group, comparison.rows[shared], focus)
    vector_score = residuals.unit_variance(residuals.beyond_trend(gaps, uses, focus))
    z = permutation.z_scores(distances)
    context_score = residuals.unit_variance(z)
    own, others = _neighbours(comparison)
    table = pl.DataFrame(
        {
            "word": words,
            "score": vector_score + context_score,
            "vector_score": vector_score,
            "context_score": context_score,
            "distance": gaps,
            "context_z": z,
            "q_value": permutation.q_values(distances) if is_tested else None,
            "capitalised_share": np.minimum([capitals.get(w, 0) for w in words] / uses.sum(0), 1),
            "neighbours": pl.Series(own, dtype=pl.List(pl.String)),
            "other_neighbours": pl.Series(others, dtype=pl.List(pl.String)),
            "by_group": _by_group(comparison),
        }
    )
    return table.sort("score", "word", descending=[True, False]).with_row_index("rank", offset=1)


def _neighbours(comparison: Comparison) -> list[list[list[str]]]:
    """Return each shared word's neighbours in the focus, and in the mean of the other groups."""
    vectors, rows = comparison.vectors, comparison.rows
    others = [group for group in range(len(vectors.by_group)) if group != comparison.focus]
    sides = []
    for groups in ([comparison.focus], others):
        space = np.sum([unit(vectors.by_group[group]) for group in groups], axis=0)
        is_common = comparison.usage.uses[groups].min(axis=0) >= comparison.min_uses
        is_allowed = np.isin(np.arange(len(space)), rows[is_common])
        sides.append(spaces.nearest(space, vectors.words, rows[comparison.shared], is_allowed))
    return sides


def _by_group(comparison: Comparison) -> pl.Series:
    usage, shared, names = comparison.usage, comparison.shared, comparison.gathered.names
    uses, n_authors, most = (
        counts[:, shared].T.ravel() for counts in (usage.uses, usage.n_authors, usage.most_uses)
    )
    by_authors = {"n_authors": n_authors, "top_author_share": most / uses}
    cells = pl.DataFrame(
        {"group_name": names * len(shared), "n_uses": uses, "word": shared.repeat(len(names))}
        | (by_authors if comparison.gathered.has_authors else dict.fromkeys(by_authors))
    )
    cell = pl.struct("group_name", "n_uses", *by_authors)
    return cells.group_by("word", maintain_order=True).agg(by_group=cell)["by_group"]
