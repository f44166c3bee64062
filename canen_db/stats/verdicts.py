"""Intervals and verdicts for effects that are judged together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import nctdtrinc, stdtr, stdtrit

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
    # The smallest true effect that gets its verdict with chance POWER, and that with endless seeds.
    detectable: float
    detectable_limit: float
    n_compared: int


def judge(effects: Sequence[tuple[float, Uncertainty]]) -> list[Verdict]:
    """Each interval stands alone. The chance of any false verdict among them is held to ALPHA."""
    if not effects:
        return []
    sizes = np.array([size for size, _ in effects])
    errors, degrees, least = np.array(
        [(one.error, one.degrees_of_freedom, one.least_error) for _, one in effects]
    ).T
    margins = stdtrit(degrees, 1 - ALPHA / 2) * errors
    p_values = 2 * stdtr(degrees, -abs(sizes) / errors)
    adjusted = holm(p_values)
    verdicts = np.where(adjusted > ALPHA, NO_EVIDENCE, np.where(sizes > 0, HELPS, HURTS))
    strictest = 1 - ALPHA / 2 / len(effects)
    detectable = nctdtrinc(degrees, 1 - POWER, stdtrit(degrees, strictest)) * errors
    limit = (stdtrit(np.inf, strictest) + stdtrit(np.inf, POWER)) * least
    columns = (sizes - margins, sizes + margins, p_values, adjusted, verdicts, detectable, limit)
    rows = zip(*(column.tolist() for column in columns), [len(effects)] * len(effects), strict=True)
    return [Verdict(*row) for row in rows]
