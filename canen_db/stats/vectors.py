"""Arithmetic on word vectors. A matrix has one row for each word."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Bools, Floats, Matrix, Positions

# Large matrices are processed in blocks, so that a whole model is never copied.
_ROWS_PER_BLOCK = 1024
_COSINES_PER_BLOCK = 2_500_000


def cosines(a: NDArray[np.floating], b: NDArray[np.floating]) -> Floats:
    """Return the cosine of each row of a with the corresponding row of b, or 0 for a zero row.

    Cosines are rounded to 12 places, so that those which are equal in exact arithmetic tie.
    """
    norms = np.sqrt(_dots(a, a) * _dots(b, b))
    return np.asarray(np.round(_dots(a, b) / np.where(norms > 0, norms, 1), 12))


def unit(vectors: Matrix) -> Matrix:
    """Scale each vector to length 1. A zero vector stays zero."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(norms > 0, norms, 1))


def centred(vectors: Matrix) -> Matrix:
    """Scale each row to length 1, and then subtract the mean row."""
    units = unit(vectors)
    return np.asarray(units - units.mean(axis=0))


class CentredRows:
    """The rows of `centred(vectors)` in double precision, computed when they are indexed."""

    def __init__(self, vectors: Matrix) -> None:
        self._vectors, self._scales = vectors, 1 / _norms(vectors)
        sums = [self._scales[block] @ vectors[block] for block in _blocks(len(vectors))]
        self._mean = np.sum(sums, axis=0) / len(vectors)

    def __getitem__(self, rows: Positions | list[int]) -> Floats:
        selected = self._vectors[rows].astype(np.float64)
        selected *= self._scales[rows, None]
        selected -= self._mean
        return selected


def procrustes(a: CentredRows, b: CentredRows, rows_a: Positions, rows_b: Positions) -> Floats:
    """Return the orthogonal R that minimises |AR - B|, for A = a[rows_a] and B = b[rows_b].

    R = UV', where USV' is the singular value decomposition of A'B (Schönemann 1966). SciPy's
    `orthogonal_procrustes` gives the same R, but needs all of A and B in memory.
    """
    product = sum(a[rows_a[block]].T @ b[rows_b[block]] for block in _blocks(len(rows_a)))
    u, _, vt = np.linalg.svd(product)
    return np.asarray(u @ vt)


def nearest_neighbours(
    vectors: Matrix, rows: Positions, candidates: Positions, k: int
) -> list[list[int]]:
    """Return, for each of `rows`, the k other candidate rows nearest by cosine, nearest first."""
    k = min(k, len(candidates))
    nearest: list[list[int]] = []
    for similarities in _similarities(vectors, rows, candidates):
        top = np.argpartition(similarities, -k)[:, -k:]
        order = np.argsort(-np.take_along_axis(similarities, top, axis=1))
        nearest += candidates[np.take_along_axis(top, order, axis=1)].tolist()
    # With k candidates or fewer, a row can be among its own nearest.
    return [
        [other for other in others if other != row]
        for row, others in zip(rows.tolist(), nearest, strict=True)
    ]


def neighbour_masks(
    vectors: Matrix, rows: Positions, candidates: Positions, k: int
) -> Iterator[Bools]:
    """Yield, for blocks of `rows`, which other candidates are among the k nearest, with ties."""
    for similarities in _similarities(vectors, rows, candidates):
        yield similarities >= np.partition(similarities, -k)[:, [-k]]


def _similarities(vectors: Matrix, rows: Positions, candidates: Positions) -> Iterator[Matrix]:
    """Yield, for blocks of `rows`, values that order the candidates as their cosines do.

    A row's similarity to itself is minus infinity.
    """
    targets = vectors[candidates]
    norms = _norms(targets).astype(np.float32)
    for block in _blocks(len(rows), 1 + _COSINES_PER_BLOCK // max(len(candidates), 1)):
        similarities = vectors[rows[block]] @ targets.T
        similarities /= norms
        similarities[rows[block, None] == candidates] = -np.inf
        yield similarities


def _dots(a: NDArray[np.floating], b: NDArray[np.floating]) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", a, b, dtype=np.float64))


def _norms(vectors: Matrix) -> Floats:
    """Return the length of each row, or 1 for a zero row."""
    norms = np.sqrt(_dots(vectors, vectors))
    return np.where(norms > 0, norms, 1)


def _blocks(n_rows: int, size: int | None = None) -> Iterator[slice]:
    size = size or _ROWS_PER_BLOCK
    return (slice(start, start + size) for start in range(0, n_rows, size))
