"""Arithmetic on word vectors."""

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats, Matrix


def cosines(a: NDArray[np.floating], b: NDArray[np.floating]) -> Floats:
    """Return the cosine of each row of a with the same row of b.

    It is rounded, so that values equal in exact arithmetic tie, as a word's with itself does.
    """
    dots, of_a, of_b = (
        np.einsum("ij,ij->i", x, y, dtype=np.float64) for x, y in ((a, b), (a, a), (b, b))
    )
    lengths = np.sqrt(of_a * of_b)
    return np.asarray(np.round(dots / np.where(lengths > 0, lengths, 1), 12))


def unit(vectors: Matrix) -> Matrix:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def centred(vectors: Matrix) -> Matrix:
    units = unit(vectors)
    return np.asarray(units - units.mean(axis=0))
