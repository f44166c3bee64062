"""Significance tests for rankings and classifiers."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from canen_db.base.arrays import Bools, Floats, Positions
from canen_db.stats.correlation import ranks
from canen_db.stats.intervals import ALPHA, Z, wilson

_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class Significance:
    """A ranking's score compared with those of random rankings. None is undefined."""

    # The score's confidence interval.
    low: float | None = None
    high: float | None = None
    # The probability that a random ranking scores at least as well.
    p_value: float | None = None
    auc: float | None = None
    # A random ranking scores in this range with a probability of at least 1 - ALPHA.
    chance_low: float | None = None
    chance_high: float | None = None


def of_accuracy(values: Floats, predicted: Bools, actual: Bools) -> Significance:
    """Test the accuracy of binary predictions that were made by cutting a ranking by `values`.

    The interval is Wilson's. The p-value is that of Fisher's exact test, one-sided: under a random
    ranking, the number of true positives is hypergeometric.
    """
    n, n_actual, n_predicted = len(values), int(actual.sum()), int(predicted.sum())
    low, high = wilson(float(np.mean(predicted == actual)), n)
    hits = np.arange(max(n_predicted + n_actual - n, 0), min(n_predicted, n_actual) + 1)
    log_ways = _log_choose(n_actual, hits) + _log_choose(n - n_actual, n_predicted - hits)
    probabilities = np.exp(log_ways - _log_choose(n, n_predicted))
    p_value = min(float(probabilities[hits >= np.sum(predicted & actual)].sum()), 1.0)
    quantiles = hits[np.searchsorted(np.cumsum(probabilities), [ALPHA / 2, 1 - ALPHA / 2])]
    chance_low, chance_high = ((n - n_predicted - n_actual + 2 * quantiles) / n).tolist()
    return Significance(low, high, p_value, auc(values, actual), chance_low, chance_high)


def _log_choose(n: int, k: int | Positions) -> Floats:
    return np.asarray(-np.log(n + 1) - scipy.special.betaln(n - k + 1, k + 1))


def auc(values: Floats, actual: Bools) -> float:
    """Return the area under the ROC curve: U / (n1 n0), with the U of Mann and Whitney (1947).

    SciPy's `mannwhitneyu` also computes a p-value, which makes it several times slower.
    """
    n1, n0 = actual.sum(), (~actual).sum()
    return float((ranks(values)[actual].sum() - n1 * (n1 + 1) / 2) / (n1 * n0))


def of_spearman(rho: float, n: int) -> Significance:
    """Test Spearman's correlation of n points.

    The interval uses Fisher's z = atanh(rho), with the variance (1 + rho^2 / 2) / (n - 3) of Bonett
    and Wright (2000). The p-value is one-sided, from t = rho sqrt((n - 2) / (1 - rho^2)).
    """
    if n < 4 or abs(rho) > 1 - 1e-12:  # Both approximations are undefined there.
        return Significance()
    margin = Z * np.sqrt((1 + rho**2 / 2) / (n - 3))
    low, high = np.tanh(np.arctanh(rho) + np.array([-margin, margin])).tolist()
    p_value = float(scipy.special.stdtr(n - 2, -rho * np.sqrt((n - 2) / (1 - rho**2))))
    critical_t = -scipy.special.stdtrit(n - 2, ALPHA / 2)
    critical_rho = float(critical_t / np.sqrt(n - 2 + critical_t**2))
    return Significance(low, high, p_value, chance_low=-critical_rho, chance_high=critical_rho)


def mcnemar(a: Floats, b: Floats, clusters: NDArray[np.intp]) -> float:
    """Return the two-sided p-value of the hypothesis that two classifiers are equally accurate.

    `a` and `b` hold, for each item, the share of seeds with which the classifier is right. Let d be
    the sum of a - b in each cluster of items, leaving out zeros. If every |d| is equal, this is
    the exact test of McNemar (1947). Otherwise it is the normal approximation to a test that flips
    the signs of d, with a continuity correction: z = (|sum d| - min |d|) / sqrt(sum d^2).
    """
    d = np.bincount(clusters, a - b)
    d = d[abs(d) > _ROUNDING_ERROR]
    if not len(d):
        return 1.0
    if np.ptp(abs(d)) < _ROUNDING_ERROR:
        return min(float(2 * scipy.special.bdtr(min(sum(d > 0), sum(d < 0)), len(d), 0.5)), 1.0)
    z = max(abs(d.sum()) - abs(d).min(), 0) / np.sqrt(np.sum(d**2))
    return float(2 * scipy.special.ndtr(-z))
