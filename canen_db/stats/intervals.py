"""The significance level, and confidence intervals for proportions."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Bools

# Every test is at this level, and every interval has the confidence 1 - ALPHA.
ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def wilson(proportion: float, n: float) -> tuple[float, float]:
    """Return the score interval of Wilson (1927) for a proportion p of n trials.

        (p + z^2 / 2n +- z sqrt(p (1 - p) / n + z^2 / 4n^2)) / (1 + z^2 / n)

    SciPy's `binomtest` gives this interval only for whole numbers, and n may be an effective
    sample size.
    """
    centre = proportion + Z**2 / (2 * n)
    margin = Z * np.sqrt(proportion * (1 - proportion) / n + Z**2 / (4 * n**2))
    low, high = np.clip(np.array([centre - margin, centre + margin]) / (1 + Z**2 / n), 0, 1)
    return float(low), float(high)


def clustered_wilson(successes: Bools, clusters: NDArray[np.intp]) -> tuple[float, float]:
    """Return Wilson's interval for trials that are independent only between clusters.

    The effective sample size is n / max(design effect, 1) (Kish 1965), where the design effect is
    the cluster-robust variance divided by the binomial variance. If the cluster-robust variance is
    zero, it is the number of clusters.
    """
    proportion, n = float(successes.mean()), len(successes)
    robust_variance = np.sum(np.bincount(clusters, successes - proportion) ** 2)
    if not robust_variance:
        return wilson(proportion, len(np.unique(clusters)))
    design_effect = robust_variance / (n * proportion * (1 - proportion))
    return wilson(proportion, n / max(design_effect, 1))
