"""Random numbers for compiled code, and the alias table from which negative samples are drawn."""

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats
from canen_db.engines.fast.compiling import inlined


@inlined
def random_bits(seed: np.uint64, index: int) -> np.uint64:
    """Return output number `index` of the SplitMix64 generator. No state is needed."""
    bits = seed + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform_integer(bits: np.uint64, limit: int) -> np.uint32:
    """Return a uniform integer in [0, limit), computed from the upper 32 bits."""
    return np.uint32(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@inlined
def draw_negative(bits: np.uint64, table: NDArray[np.uint32]) -> np.uint32:
    """Draw a word from an alias table. The upper 32 bits pick the row, and the lower the word."""
    row = table[uniform_integer(bits, len(table))]
    # Indexing avoids a branch, which the processor would often mispredict.
    return np.uint32(row[1 + (np.uint32(bits) >= row[0])])


def alias_table(probabilities: Floats) -> NDArray[np.uint32]:
    """Return the table for Walker's alias method, which draws a word in constant time.

    Each row is (threshold, word, alias). A draw picks a row uniformly, and returns its word with
    probability threshold / 2**32, or else its alias. Unlike word2vec's table of repeated words,
    this gives rare words their exact probability.
    """
    scaled: list[float] = (probabilities * len(probabilities)).tolist()
    words = range(len(scaled))
    aliases = list(words)
    small = [word for word in words if scaled[word] < 1]
    large = [word for word in words if scaled[word] >= 1]
    while small and large:
        word, donor = small.pop(), large[-1]
        aliases[word] = donor
        scaled[donor] -= 1 - scaled[word]
        if scaled[donor] < 1:
            small.append(large.pop())
    return np.column_stack([thresholds(np.array(scaled)), words, aliases]).astype(np.uint32)


def thresholds(probabilities: Floats) -> NDArray[np.uint32]:
    """Return each t for which P(a uniform 32-bit integer < t) is the given probability."""
    return np.clip(np.rint(probabilities * 2**32), 0, 2**32 - 1).astype(np.uint32)
