"""Confidence intervals and verdicts for a family of effects: step 7 of docs/methods/verdicts.md."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from canen_db.stats.effects import Uncertainty
from canen_db.stats.intervals import ALPHA
from canen_db.stats.multiple_testing import holm

POWER = 0.8
HELPS, HURTS, NO_EVIDENCE = "helps", "hurts", "no evidence"


@dataclass(frozen=True)
class Verdict:
    low: float
    high: float
    p_value: float
    p_adjusted: float
    verdict: str
    # The smallest true effect that gets a verdict with probability POWER.
    detectable: float
    # Roughly what `detectable` would be with infinitely many seeds.
    detectable_limit: float
    n_compared: int


def judge(family: Sequence[tuple[float, Uncertainty]]) -> list[Verdict]:
    """Give each effect a two-sided t test, and hold the family-wise error rate to ALPHA.

    The intervals are not adjusted for the size of the family.
    """
    if not family:
        return []
    t_cdf, t_quantile, z_quantile = scipy.special.stdtr, scipy.special.stdtrit, scipy.special.ndtri
    effects = np.array([effect for effect, _ in family])
    errors = np.array([uncertainty.standard_error for _, uncertainty in family])
    degrees = np.array([uncertainty.degrees_of_freedom for _, uncertainty in family])
    limiting_errors = np.array([uncertainty.limiting_error for _, uncertainty in family])

    margins = -t_quantile(degrees, ALPHA / 2) * errors
    p_values = 2 * t_cdf(degrees, -abs(effects) / errors)
    adjusted = holm(p_values)
    verdicts = np.where(adjusted > ALPHA, NO_EVIDENCE, np.where(effects > 0, HELPS, HURTS))

    # Power is computed at Holm's strictest level. `nctdtrinc` solves for the noncentrality at which
    # a noncentral t exceeds the critical value with probability POWER.
    tail = ALPHA / 2 / len(family)
    detectable = scipy.special.nctdtrinc(degrees, 1 - POWER, -t_quantile(degrees, tail)) * errors
    limits = (z_quantile(POWER) - z_quantile(tail)) * limiting_errors

    columns = effects - margins, effects + margins, p_values, adjusted, verdicts, detectable, limits
    rows = zip(*(column.tolist() for column in columns), [len(family)] * len(family), strict=True)
    return [Verdict(*row) for row in rows]
