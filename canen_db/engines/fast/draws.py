"""Random draws: a generator that compiled code can inline, and the table of negatives."""

import numpy as np
from numpy.typing import NDArray

from canen_db.engines.fast.compiling import inlined
from canen_db.engines.sampling import Chances


@inlined
def random_bits(seed: np.uint64, index: int) -> np.uint64:
    """Return the SplitMix64 generator's output at any index, with no state to carry."""
    bits = seed + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def below(bits: np.uint64, limit: int) -> np.uint32:
    """Return a number from 0 to limit - 1, made from the upper 32 bits."""
    return np.uint32(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@inlined
def draw_negative(bits: np.uint64, table: NDArray[np.uint32]) -> np.uint32:
    row = table[below(bits, len(table))]
    # An index in place of an `if`, which the processor would often guess wrong.
    return np.uint32(row[1 + (np.uint32(bits) >= row[0])])


def negative_table(chances: Chances) -> NDArray[np.uint32]:
    """Return the alias table that draws each word with its chance (Walker's method).

    A row is picked evenly. It holds a chance, the word that it gives with that chance, and the word
    that it gives otherwise. Unlike a table of repeated words, it is exact for rare words too.
    """
    shares: list[float] = (chances * len(chances)).tolist()
    words = range(len(shares))
    aliases = list(words)
    short = [word for word in words if shares[word] < 1]
    ample = [word for word in words if shares[word] >= 1]
    while short and ample:
        word, giver = short.pop(), ample[-1]
        aliases[word] = giver
        shares[giver] -= 1 - shares[word]
        if shares[giver] < 1:
            short.append(ample.pop())
    return np.column_stack([thresholds(np.array(shares)), words, aliases]).astype(np.uint32)


def thresholds(chances: Chances) -> NDArray[np.uint32]:
    """Return the numbers that 32 random bits fall below with these chances."""
    return np.clip(np.rint(chances * 2**32), 0, 2**32 - 1).astype(np.uint32)
