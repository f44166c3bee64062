"""Arithmetic on vectors and scores that more than one task uses."""

import numpy as np

from canen_db.base.arrays import Floats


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
