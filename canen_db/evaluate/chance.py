"""How far one score of a ranking could be from the truth, and from what chance gives."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, ndtri, stdtr

from canen_db.evaluate.statistics import ALPHA, Floats, ranks

_Z = float(ndtri(1 - ALPHA / 2))


@dataclass(frozen=True)
class Chance:
    low: float | None = None
    high: float | None = None
    # How often a random ranking would do at least as well.
    p_value: float | None = None
    auc: float | None = None


def of_classes(values: Floats, called: NDArray[np.bool_], changed: NDArray[np.bool_]) -> Chance:
    """Return Wilson's interval for the accuracy of calling some words changed, and an exact p."""
    n, n_changed = len(values), int(changed.sum())
    accuracy = np.mean(called == changed)
    centre = (accuracy + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    margin = _Z / (1 + _Z**2 / n) * np.sqrt(accuracy * (1 - accuracy) / n + _Z**2 / (4 * n**2))
    # The hypergeometric tail: as many words called at random find at least as many changed ones.
    n_called = int(called.sum())
    hits = np.arange(np.sum(called & changed), min(n_called, n_changed) + 1)
    ways = _log_choose(n_changed, hits) + _log_choose(n - n_changed, n_called - hits)
    p_value = min(np.exp(ways - _log_choose(n, n_called)).sum(), 1)
    auc = (ranks(values)[changed].mean() - (n_changed + 1) / 2) / (n - n_changed)
    low, high = np.clip([centre - margin, centre + margin], 0, 1).tolist()
    return Chance(low, high, float(p_value), float(auc))


def of_spearman(rho: float, n: int) -> Chance:
    """Return Fisher's interval, with Bonett and Wright's variance, and a p from Student's t."""
    if n < 4 or abs(rho) > 1 - 1e-12:  # Neither approximation says anything there.
        return Chance()
    margin = _Z * np.sqrt((1 + rho**2 / 2) / (n - 3))
    low, high = np.tanh(np.arctanh(rho) + np.array([-margin, margin])).tolist()
    return Chance(low, high, float(stdtr(n - 2, -rho * np.sqrt((n - 2) / (1 - rho**2)))))


def _log_choose(n: int, k: int | NDArray[np.int64]) -> Floats:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
