"""Arithmetic on vectors and scores that more than one task uses."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Intervals are of 95%, and verdicts are at 5%.
ALPHA = 0.05


def unit_rows(matrix: NDArray[np.floating]) -> Floats:
    """Scale each row to length one. A row of zeros stays so."""
    rows = matrix.astype(np.float64)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    np.divide(rows, lengths, out=rows, where=lengths > 0)
    return rows


def cosines(a: NDArray[np.floating], b: NDArray[np.floating]) -> Floats:
    """Return the cosine of each row of a with the same row of b.

    It is rounded, so that values equal in exact arithmetic tie, as a word's with itself does.
    """
    return np.round(np.sum(unit_rows(a) * unit_rows(b), axis=1), 12)  # type: ignore[no-any-return]


def pearson(x: Floats, y: Floats) -> float | None:
    """Return None for a constant, and for fewer than three points, since any two lie on a line."""
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    return float(np.corrcoef(x, y)[0, 1])


def spearman(x: Floats, y: Floats) -> float | None:
    return pearson(ranks(x), ranks(y))


def ranks(values: Floats) -> Floats:
    from scipy.stats import rankdata

    return np.asarray(rankdata(values))
