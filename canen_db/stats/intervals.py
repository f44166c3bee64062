"""The significance level, and confidence intervals."""

from statistics import NormalDist

import numpy as np

# Intervals are of 95%, and verdicts are at 5%.
ALPHA = 0.05


Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def wilson(share: float, n: float) -> tuple[float, float]:
    """Return Wilson's interval for a share of n."""
    z2 = Z**2 / n
    reach = np.sqrt(z2 * share * (1 - share) + z2**2 / 4)
    low, high = np.clip((share + z2 / 2 + np.array([-reach, reach])) / (1 + z2), 0, 1)
    return float(low), float(high)
