"""The variance of a score over samples of test items, by the infinitesimal jackknife.

An item's influence u is the derivative of the score with respect to the item's weight, where every
weight is 1 (Jaeckel 1972; Efron 1982). Influences sum to zero, and for independent items the sum of
their squares estimates the score's variance. This approximates a bootstrap without random draws.
"""

from collections.abc import Iterable

import numpy as np

from canen_db.base.arrays import Floats, Positions


def of_mean(values: Floats) -> tuple[float, Floats]:
    """Return the mean of n values, and the influence (value - mean) / n of each."""
    mean = float(np.mean(values))
    return mean, (values - mean) / len(values)


def of_spearman(x: Floats, y: Floats) -> tuple[float, Floats]:
    """Return Spearman's correlation and each point's influence. x and y must not be constant.

    With standardised ranks a and b, rho = mean(ab). A point has the influence that it would have
    on Pearson's correlation, (ab - rho (a^2 + b^2) / 2) / n, and it also shifts the other ranks.
    """
    x_ranks, y_ranks = _Ranks(x), _Ranks(y)
    a, b = x_ranks.standardised, y_ranks.standardised
    rho = float(np.mean(a * b))
    direct = a * b - rho * (a**2 + b**2) / 2
    through_ranks = x_ranks.chain_rule(b - rho * a) + y_ranks.chain_rule(a - rho * b)
    return rho, (direct + through_ranks) / len(x)


class _Ranks:
    def __init__(self, values: Floats) -> None:
        _, self._levels, counts = np.unique(values, return_inverse=True, return_counts=True)
        ranks = (np.cumsum(counts) - counts / 2)[self._levels]
        self._deviation = ranks.std()
        self.standardised = (ranks - ranks.mean()) / self._deviation

    def chain_rule(self, gradient: Floats) -> Floats:
        """Turn a gradient by the standardised ranks into a gradient by the points' weights.

        Adding 1 to a point's weight adds 1 to the rank of each larger point, and 1/2 to each tie.
        """
        by_level = np.bincount(self._levels, gradient)
        above = by_level.sum() - np.cumsum(by_level) + by_level / 2
        return np.asarray(above[self._levels] / self._deviation)


class Items:
    """Distinct test items. An item is an unordered pair of words, or one word given twice."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        distinct = dict.fromkeys(map(_unordered, pairs))
        self._places = {pair: place for place, pair in enumerate(distinct)}
        _, words = np.unique(list(distinct), return_inverse=True)
        self._first, self._second = words.reshape(-1, 2).T

    def __len__(self) -> int:
        return len(self._places)

    def places(self, pairs: Iterable[tuple[str, str]]) -> Positions:
        """Return the index of each pair among the distinct items."""
        return np.array([self._places[_unordered(pair)] for pair in pairs], dtype=np.int64)

    def variance(self, influences: Floats) -> float:
        """Return Q(u), the sum of u_i u_j over all items i and j that share a word.

        This is the dyadic cluster-robust variance of Aronow, Samii and Assenova (2015): a change
        in one word's vector moves every pair that has the word. The result is at least the sum of
        u_i^2, which is the variance for independent items.
        """
        has_two_words = self._first != self._second
        by_word = np.bincount(
            np.concatenate([self._first, self._second[has_two_words]]),
            np.concatenate([influences, influences[has_two_words]]),
        )
        # The sums by word count u_i^2 twice for an item with two words.
        clustered = np.sum(by_word**2) - np.sum(influences[has_two_words] ** 2)
        return float(max(clustered, np.sum(influences**2)))


def _unordered(pair: tuple[str, str]) -> tuple[str, ...]:
    return tuple(sorted(word.lower() for word in pair))
