"""The chances that word2vec gives each word, from its count."""

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float64]


def of_being_kept(counts: NDArray[np.int64], sample: float) -> Chances:
    """Return the chance that subsampling keeps a use of each word."""
    if not sample:
        return np.ones(len(counts))
    rarity: Chances = sample * counts.sum() / counts
    return np.minimum(np.sqrt(rarity) + rarity, 1)


def of_being_drawn(counts: NDArray[np.int64], exponent: float) -> Chances:
    """Return the chance that a negative is each word."""
    weights: Chances = counts.astype(np.float64) ** exponent
    return weights / float(weights.sum())
