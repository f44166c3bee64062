"""Scoring a word against words of similar frequency, because rare words' distances are noisier."""

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats

# A regression gets at most one term for this many words.
_WORDS_PER_TERM = 100
# Predictors are winsorised at this quantile. Otherwise a few words of extreme frequency would be
# fitted exactly, and so score zero.
_TAIL = 0.025
# The fitted scale is at least this share of the mean absolute residual.
_MIN_SCALE = 0.2


def standardised_residuals(values: Floats, uses: NDArray[np.int64], focus: int) -> Floats:
    """Regress the values on log frequency, and divide each residual by its fitted absolute size.

    `uses` has a row for each group. With f the log of a word's uses in the focus and o the mean log
    in the other groups, x = f + o and d = f - o, the terms are 1, x, x^2, x^3, d, d^2 and dx. The
    terms in d are there because a vector with few uses to learn from lags behind.
    """
    logs = np.log(uses)
    f, o = logs[focus], np.delete(logs, focus, axis=0).mean(axis=0)
    x, d = _winsorised(f + o), _winsorised(f - o)
    terms = np.column_stack([x**0, x, x**2, x**3, d, d**2, d * x])
    terms = terms[:, : max(len(values) // _WORDS_PER_TERM, 1)]
    residuals = values - _fit(terms, values)
    sizes = abs(residuals)
    return _divided(residuals, np.maximum(_fit(terms, sizes), _MIN_SCALE * sizes.mean()))


def unit_variance(values: Floats) -> Floats:
    return _divided(values, np.full_like(values, values.std()))


def _winsorised(values: Floats) -> Floats:
    """Return the values winsorised and centred."""
    clipped = np.clip(values, *np.quantile(values, [_TAIL, 1 - _TAIL]))
    return np.asarray(clipped - clipped.mean())


def _fit(terms: Floats, values: Floats) -> Floats:
    return np.asarray(terms @ np.linalg.lstsq(terms, values)[0])


def _divided(values: Floats, scales: Floats) -> Floats:
    return np.asarray(np.divide(values, scales, out=np.zeros_like(values), where=scales > 1e-12))
