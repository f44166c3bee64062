"""The distance between a word's vectors in two models that were trained apart."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats
from canen_db.models.vectors import Embedding
from canen_db.stats.vectors import cosines

# Sums are taken in double precision, over so many rows that no whole model is ever copied.
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Distances:
    by_word: dict[str, float]
    # The number of words on which the models were aligned.
    n_shared: int


@dataclass(frozen=True)
class Centred:
    """A model's vectors scaled to unit length, less the mean of all of them."""

    model: Embedding

    @cached_property
    def _mean(self) -> Floats:
        vectors, lengths = self.model.vectors, self.model.lengths
        sums = [(1 / lengths[part]) @ vectors[part] for part in _parts(len(vectors))]
        return np.asarray(np.sum(sums, axis=0) / len(vectors))

    def rows(self, numbers: list[int] | NDArray[np.int64]) -> Floats:
        rows = self.model.vectors[numbers].astype(np.float64)
        rows *= 1 / self.model.lengths[numbers, None]
        rows -= self._mean
        return rows


def rotation(products: Floats) -> Floats:
    """Return the orthogonal map that brings A's rows closest to B's, given the product A'B."""
    left, _, right = np.linalg.svd(products)
    return np.asarray(left @ right)


def distances(a: Centred, b: Centred, forms: Mapping[str, str]) -> Distances:
    """Return the cosine distance of each word whose form both models know, after aligning them."""
    of_a, of_b = a.model.rows_shared_with(b.model)
    if not len(of_a):
        return Distances({}, 0)
    products = sum(a.rows(of_a[part]).T @ b.rows(of_b[part]) for part in _parts(len(of_a)))
    row_a, row_b = a.model.rows(forms), b.model.rows(forms)
    words = [word for word in row_a if word in row_b]
    alike = cosines(
        a.rows([row_a[word] for word in words]) @ rotation(np.asarray(products)),
        b.rows([row_b[word] for word in words]),
    )
    return Distances(dict(zip(words, (1 - alike).tolist(), strict=True)), len(of_a))


def _parts(n_rows: int) -> Iterator[slice]:
    return (slice(first, first + _ROWS_AT_ONCE) for first in range(0, n_rows, _ROWS_AT_ONCE))
