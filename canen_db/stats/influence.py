"""How much a score owes to each test item, and so how it would vary with other items.

An item's influence is the change in the score for a small rise in the item's weight: the
infinitesimal jackknife. Influences sum to zero, and for independent items their squares sum to the
score's variance. It gives what a bootstrap would, with no random draws.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats


def of_spearman(x: Floats, y: Floats) -> tuple[float, Floats]:
    """Return Spearman's correlation and each point's influence. Neither list may be constant."""
    a, b = _Ranks(x), _Ranks(y)
    u, v = a.standard, b.standard
    rho = float(np.mean(u * v))
    # A point counts as one of the pairs, and it also moves the ranks of those above it.
    own = u * v - rho * (u**2 + v**2) / 2
    return rho, (own + a.pull(v - rho * u) + b.pull(u - rho * v)) / len(x)


def of_mean(values: Floats) -> tuple[float, Floats]:
    mean = float(np.mean(values))
    return mean, (values - mean) / len(values)


class _Ranks:
    def __init__(self, values: Floats) -> None:
        _, self._level, counts = np.unique(values, return_inverse=True, return_counts=True)
        ranks = (np.cumsum(counts) - counts / 2)[self._level]
        self._deviation = ranks.std()
        self.standard = (ranks - ranks.mean()) / self._deviation

    def pull(self, slopes: Floats) -> Floats:
        """Return, for each point, the sum of the slopes of those above it and half its equals."""
        at_level = np.bincount(self._level, slopes)
        above = at_level.sum() - np.cumsum(at_level) + at_level / 2
        return np.asarray(above[self._level] / self._deviation)


class Items:
    """Distinct test items. Each is a pair of words in either order, or one word given twice."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._places = {
            pair: place for place, pair in enumerate(dict.fromkeys(map(_unordered, pairs)))
        }
        _, words = np.unique(list(self._places), return_inverse=True)
        self._first, self._second = words.reshape(-1, 2).T

    def __len__(self) -> int:
        return len(self._places)

    def places(self, pairs: Iterable[tuple[str, str]]) -> NDArray[np.int64]:
        return np.array([self._places[_unordered(pair)] for pair in pairs], dtype=np.int64)

    def variance(self, influences: Floats) -> float:
        """Return a score's variance, where any two items that share a word may move together.

        A filter that changes one word's vector changes every pair that the word is in.
        """
        two_words = self._first != self._second
        by_word = np.bincount(
            np.concatenate([self._first, self._second[two_words]]),
            np.concatenate([influences, influences[two_words]]),
        )
        clustered = np.sum(by_word**2) - np.sum(influences[two_words] ** 2)
        return float(max(clustered, np.sum(influences**2)))


def _unordered(pair: tuple[str, str]) -> tuple[str, ...]:
    return tuple(sorted(word.lower() for word in pair))
