"""Each word's contexts: for each unit of the test, the mean of the vectors around its uses."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from canen_db.base.arrays import Codes, Floats, Matrix, Positions
from canen_db.spool.streamer import Streamer
from canen_db.stats.vectors import centred

WINDOW = 5

# A context word of this relative frequency has half the weight of a rare word.
_HALF_WEIGHT_FREQUENCY = 0.001
# To bound memory: the uses that one pass over the text collects, and the sizes of chunks.
_USES_PER_PASS = 8_000_000
_USES_PER_CHUNK = 100_000
_TOKENS_PER_CHUNK = 2_000_000


class Contexts:
    """The contexts of a text's words. Each tweet belongs to a unit: an author on one side."""

    def __init__(self, text: Streamer, units: Codes, vectors: Matrix) -> None:
        """`vectors` has a row for each of the text's words."""
        self._text, self._units, self._vectors = text, units, vectors
        self._chunks = text.tweets.in_disk_order(_TOKENS_PER_CHUNK)

    def of(self, words: Positions) -> Iterator[tuple[Codes, Matrix]]:
        """Yield, for each word, the units that use it and each unit's mean context."""
        counts = self._text.counts[words]
        passes = np.flatnonzero(np.diff((np.cumsum(counts) - counts) // _USES_PER_PASS)) + 1
        for chunk in np.split(words, passes):
            for positions, units in self._uses(chunk):
                yield self._means(positions, units)

    def _uses(self, words: Positions) -> Iterator[tuple[Positions, Codes]]:
        """Yield the positions of each word's uses in the spool, and their units, sorted by unit."""
        number = np.full(len(self._text.words) + 1, -1, np.int32)
        number[words] = np.arange(len(words))
        number_by_id = number[self._text.ranks]
        found: list[tuple[Codes, Positions, Codes]] = []
        tweets = self._text.tweets
        for rows in self._chunks:
            positions = tweets.positions(rows)
            numbers = number_by_id[np.abs(tweets.ids[positions])]
            units = np.repeat(self._units[rows], tweets.lengths[rows])
            chosen = np.flatnonzero(numbers >= 0)
            found.append((numbers[chosen], positions[chosen], units[chosen]))
        numbers, positions, units = map(np.concatenate, zip(*found, strict=True))
        del found
        order = np.argsort(numbers.astype(np.int64) << 32 | units)
        for chosen in np.split(order, np.cumsum(np.bincount(numbers, minlength=len(words)))[:-1]):
            yield positions[chosen], units[chosen]

    def _means(self, positions: Positions, units: Codes) -> tuple[Codes, Matrix]:
        firsts = np.flatnonzero(np.diff(units, prepend=-1))
        sums = np.zeros((len(firsts), self._vectors.shape[1]), np.float32)
        for start in range(0, len(positions), _USES_PER_CHUNK):
            around = windows(self._text.tweets.ids, positions[start : start + _USES_PER_CHUNK])
            words = self._text.ranks[around]
            is_known = words >= 0
            # A row for each unit in this chunk, with an entry for each word around its uses.
            low = np.searchsorted(firsts, start, side="right") - 1
            high = np.searchsorted(firsts, start + len(words))
            rows = np.append(np.maximum(firsts[low:high] - start, 0), len(words))
            n_before = np.concatenate([[0], np.cumsum(is_known.sum(axis=1))])
            entries = words[is_known]
            shape = (high - low, len(self._vectors))
            matrix = csr_array((np.ones(len(entries), np.float32), entries, n_before[rows]), shape)
            sums[low:high] += matrix @ self._vectors
        sums /= np.diff(firsts, append=len(units))[:, None]
        return units[firsts], sums


def context_vectors(vectors: Matrix, frequencies: Floats) -> Matrix:
    """Return centred unit vectors with the weights a / (a + frequency) of Arora et al. (2017)."""
    weights = _HALF_WEIGHT_FREQUENCY / (_HALF_WEIGHT_FREQUENCY + frequencies)
    return centred(vectors) * weights[:, None].astype(np.float32)


def windows(ids: Codes, positions: Positions) -> Codes:
    """Return the word ids within WINDOW of each position, with 0 for any outside its sentence."""
    nearby = positions[:, None] + np.arange(-WINDOW, WINDOW + 1)
    signed = ids.take(nearby, mode="clip")
    sentences = np.cumsum((signed < 0) | (nearby >= len(ids)), axis=1, dtype=np.int16)
    is_near = sentences == sentences[:, [WINDOW]]
    is_near[:, WINDOW] = False
    return np.asarray(np.abs(signed) * is_near)
