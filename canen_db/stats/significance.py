"""How far one score of a ranking could be from the truth, and from what chance gives."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, stdtr, stdtrit

from canen_db.base.arrays import Floats
from canen_db.stats.correlation import ranks
from canen_db.stats.intervals import ALPHA, Z, wilson


@dataclass(frozen=True)
class Chance:
    low: float | None = None
    high: float | None = None
    # How often a random ranking would do at least as well.
    p_value: float | None = None
    auc: float | None = None
    # The band in which a random ranking scores at least 95% of the time.
    chance_low: float | None = None
    chance_high: float | None = None


def of_classes(values: Floats, called: NDArray[np.bool_], changed: NDArray[np.bool_]) -> Chance:
    """Return Wilson's interval for the accuracy of calling some words changed, and an exact p."""
    n, n_changed = len(values), int(changed.sum())
    low, high = wilson(float(np.mean(called == changed)), n)
    # The hypergeometric tail: as many words called at random find at least as many changed ones.
    n_called = int(called.sum())
    hits = np.arange(max(n_called + n_changed - n, 0), min(n_called, n_changed) + 1)
    ways = _log_choose(n_changed, hits) + _log_choose(n - n_changed, n_called - hits)
    chances = np.exp(ways - _log_choose(n, n_called))
    p_value = min(chances[hits >= np.sum(called & changed)].sum(), 1)
    ends = hits[np.searchsorted(np.cumsum(chances), [ALPHA / 2, 1 - ALPHA / 2])]
    band = ((n - n_called - n_changed + 2 * ends) / n).tolist()
    auc = (ranks(values)[changed].mean() - (n_changed + 1) / 2) / (n - n_changed)
    return Chance(low, high, float(p_value), float(auc), *band)


def of_spearman(rho: float, n: int) -> Chance:
    """Return Fisher's interval, with Bonett and Wright's variance, and a p from Student's t."""
    if n < 4 or abs(rho) > 1 - 1e-12:  # Neither approximation says anything there.
        return Chance()
    margin = Z * np.sqrt((1 + rho**2 / 2) / (n - 3))
    low, high = np.tanh(np.arctanh(rho) + np.array([-margin, margin])).tolist()
    p_value = float(stdtr(n - 2, -rho * np.sqrt((n - 2) / (1 - rho**2))))
    reach = float(1 / np.sqrt(1 + (n - 2) / stdtrit(n - 2, ALPHA / 2) ** 2))
    return Chance(low, high, p_value, None, -reach, reach)


def _log_choose(n: int, k: int | NDArray[np.int64]) -> Floats:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
