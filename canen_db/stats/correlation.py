"""Correlation coefficients. Each is None where it is undefined."""

import numpy as np

from canen_db.base.arrays import Floats


def pearson(x: Floats, y: Floats) -> float | None:
    """Return None if x or y is constant, or has under three points: any two lie on a line."""
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    # An evaluation makes thousands of calls, and `scipy.stats.pearsonr` is many times slower.
    x, y = x - x.mean(), y - y.mean()
    return min(max(float(x @ y / np.sqrt((x @ x) * (y @ y))), -1.0), 1.0)


def spearman(x: Floats, y: Floats) -> float | None:
    return pearson(ranks(x), ranks(y))


def ranks(values: Floats) -> Floats:
    """Return each value's rank, from 1. Tied values get the mean of their ranks."""
    _, distinct, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(counts) - (counts - 1) / 2)[distinct]
