"""Arithmetic on vectors and scores that more than one task uses."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Intervals are of 95%, and verdicts are at 5%.
ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def cosines(a: NDArray[np.floating], b: NDArray[np.floating]) -> Floats:
    """Return the cosine of each row of a with the same row of b.

    It is rounded, so that values equal in exact arithmetic tie, as a word's with itself does.
    """
    dots, of_a, of_b = (
        np.einsum("ij,ij->i", x, y, dtype=np.float64) for x, y in ((a, b), (a, a), (b, b))
    )
    lengths = np.sqrt(of_a * of_b)
    return np.asarray(np.round(dots / np.where(lengths > 0, lengths, 1), 12))


def pearson(x: Floats, y: Floats) -> float | None:
    """Return None for a constant, and for fewer than three points, since any two lie on a line."""
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    return float(np.corrcoef(x, y)[0, 1])


def spearman(x: Floats, y: Floats) -> float | None:
    return pearson(ranks(x), ranks(y))


def ranks(values: Floats) -> Floats:
    """Return each value's rank from 1. Equal values share the mean of theirs."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(counts) - (counts - 1) / 2)[level]


def wilson(share: float, n: float) -> tuple[float, float]:
    """Return Wilson's interval for a share of n."""
    z2 = Z**2 / n
    reach = np.sqrt(z2 * share * (1 - share) + z2**2 / 4)
    low, high = np.clip((share + z2 / 2 + np.array([-reach, reach])) / (1 + z2), 0, 1)
    return float(low), float(high)
