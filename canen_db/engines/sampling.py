"""word2vec's two sampling distributions (Mikolov et al. 2013), computed from word counts."""

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats


def keep_probabilities(counts: NDArray[np.int64], sample: float) -> Floats:
    """Return P(subsampling keeps a token) = min(sqrt(r) + r, 1), where r = sample / frequency."""
    if not sample:
        return np.ones(len(counts))
    ratios: Floats = sample * counts.sum() / counts
    return np.minimum(np.sqrt(ratios) + ratios, 1)


def negative_probabilities(counts: NDArray[np.int64], exponent: float) -> Floats:
    """Return P(a negative sample is each word), which is proportional to count ** exponent."""
    weights: Floats = counts.astype(np.float64) ** exponent
    return weights / float(weights.sum())
