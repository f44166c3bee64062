"""The company that each word keeps: for each author, the mean of the vectors around its uses."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from canen_db.base.arrays import Codes, Matrix, Positions
from canen_db.spool.streamer import Streamer

REACH = 5

# The uses that one pass over the text collects, and those whose contexts are summed at once.
_USES_A_PASS = 8_000_000
_USES_AT_ONCE = 100_000
_TOKENS_AT_ONCE = 2_000_000


class Contexts:
    """The contexts of a text's words. Each tweet has a voice, such as an author in a group."""

    def __init__(self, text: Streamer, voices: Codes, vectors: Matrix) -> None:
        """`vectors` has a row for each of the text's words."""
        self._text, self._vectors = text, vectors
        order = np.argsort(text.tweets.starts)
        self._starts, self._lengths = text.tweets.starts[order], text.tweets.lengths[order]
        self._voices = voices[order]

    def of(self, words: Positions) -> Iterator[tuple[Codes, Matrix]]:
        """Yield, for each word, the voices that use it, and each one's mean context."""
        counts = self._text.counts[words]
        passes = np.flatnonzero(np.diff((np.cumsum(counts) - counts) // _USES_A_PASS)) + 1
        for some in np.split(words, passes):
            for places, voices in self._uses(some):
                yield self._means(places, voices)

    def _uses(self, words: Positions) -> Iterator[tuple[Positions, Codes]]:
        """Yield where each word stands in the spool, and in whose tweet, in order of voice."""
        number = np.full(len(self._text.words) + 1, -1, np.int32)
        number[words] = np.arange(len(words))
        number_by_id = number[self._text.ranks]
        found: list[tuple[Codes, Positions, Codes]] = []
        ends = np.cumsum(self._lengths, dtype=np.int64)
        cuts = np.flatnonzero(np.diff(ends // _TOKENS_AT_ONCE)) + 1
        for tweets in np.split(np.arange(len(ends)), cuts):
            lengths = self._lengths[tweets]
            places = np.repeat(self._starts[tweets] - (np.cumsum(lengths) - lengths), lengths)
            places += np.arange(len(places))
            numbers = number_by_id[np.abs(self._text.tweets.ids[places])]
            own = np.flatnonzero(numbers >= 0)
            found.append((numbers[own], places[own], np.repeat(self._voices[tweets], lengths)[own]))
        numbers, places, voices = map(np.concatenate, zip(*found, strict=True))
        del found
        order = np.argsort(numbers.astype(np.int64) << 32 | voices)
        for own in np.split(order, np.cumsum(np.bincount(numbers, minlength=len(words)))[:-1]):
            yield places[own], voices[own]

    def _means(self, places: Positions, voices: Codes) -> tuple[Codes, Matrix]:
        firsts = np.flatnonzero(np.diff(voices, prepend=-1))
        sums = np.zeros((len(firsts), self._vectors.shape[1]), np.float32)
        for start in range(0, len(places), _USES_AT_ONCE):
            around = windows(self._text.tweets.ids, places[start : start + _USES_AT_ONCE])
            words = self._text.ranks[around]
            is_known = words >= 0
            # A row for each voice in this part, with an entry for each word around its uses.
            low = np.searchsorted(firsts, start, side="right") - 1
            high = np.searchsorted(firsts, start + len(words))
            rows = np.append(np.maximum(firsts[low:high] - start, 0), len(words))
            n_before = np.concatenate([[0], np.cumsum(is_known.sum(axis=1))])
            entries = words[is_known]
            shape = (high - low, len(self._vectors))
            matrix = csr_array((np.ones(len(entries), np.float32), entries, n_before[rows]), shape)
            sums[low:high] += matrix @ self._vectors
        sums /= np.diff(firsts, append=len(voices))[:, None]
        return voices[firsts], sums


def windows(ids: Codes, places: Positions) -> Codes:
    """Return the ids within REACH of each place, and 0 for those outside its sentence."""
    spots = places[:, None] + np.arange(-REACH, REACH + 1)
    signed = ids.take(spots, mode="clip")
    sentences = np.cumsum((signed < 0) | (spots >= len(ids)), axis=1, dtype=np.int16)
    is_near = sentences == sentences[:, [REACH]]
    is_near[:, REACH] = False
    return np.asarray(np.abs(signed) * is_near)
