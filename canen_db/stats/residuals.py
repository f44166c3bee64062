"""Scoring a word against words of like frequency, since rare words' measures are the noisiest."""

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats

# A fit has one term for this many words at most.
_WORDS_A_TERM = 100
# A few words far out in frequency would otherwise be fitted by themselves, and so score zero.
_TAIL = 0.025
_LEAST_SCALE = 0.2


def beyond_trend(values: Floats, uses: NDArray[np.int64], focus: int) -> Floats:
    """Return each value less a fit on frequency, over a like fit of how far values stray from it.

    `uses` has a row for each group. The fit is cubic in log frequency, and quadratic in how much
    commoner the word is in the focus: a vector that had few uses to learn from lags behind.
    """
    logs = np.log(uses)
    own, others = logs[focus], np.delete(logs, focus, axis=0).mean(axis=0)
    size, tilt = _tamed(own + others), _tamed(own - others)
    terms = np.column_stack([size**0, size, size**2, size**3, tilt, tilt**2, tilt * size])
    terms = terms[:, : max(len(values) // _WORDS_A_TERM, 1)]
    residuals = values - _fit(terms, values)
    strays = abs(residuals)
    return _divided(residuals, np.maximum(_fit(terms, strays), _LEAST_SCALE * strays.mean()))


def unit_variance(values: Floats) -> Floats:
    return _divided(values, np.full_like(values, values.std()))


def _tamed(values: Floats) -> Floats:
    clipped = np.clip(values, *np.quantile(values, [_TAIL, 1 - _TAIL]))
    return np.asarray(clipped - clipped.mean())


def _fit(terms: Floats, values: Floats) -> Floats:
    return np.asarray(terms @ np.linalg.lstsq(terms, values)[0])


def _divided(values: Floats, scales: Floats) -> Floats:
    return np.asarray(np.divide(values, scales, out=np.zeros_like(values), where=scales > 1e-12))
