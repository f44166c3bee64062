"""A permutation test of whether the focus group's authors use a word in different contexts.

The two sides of the test are the focus and all the other groups. A unit is one author on one side,
and each unit counts once. docs/methods/discovery.md has the formulas.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Bools, Codes, Floats, Matrix
from canen_db.stats.multiple_testing import benjamini_hochberg
from canen_db.stats.vectors import unit

N_PERMUTATIONS = 200
# With fewer units or labellings, the permutations would keep repeating the observed labelling.
MIN_UNITS_PER_SIDE, MIN_LABELLINGS = 5, 1000
# If fewer units of a side use a word, their contexts show personal habits and not the side's.
MIN_USERS = 3

_UNITS_PER_CHUNK = 20_000


@dataclass(frozen=True)
class AuthorSides:
    # The unit of each tweet.
    of_tweets: Codes
    # Each unit's author and side. An author who is on both sides has two adjacent units.
    authors: Codes
    in_focus: Bools

    @classmethod
    def of(cls, authors: Codes, in_focus: Bools) -> "AuthorSides":
        units, of_tweets = np.unique(2 * authors + in_focus, return_inverse=True)
        return cls(of_tweets.astype(np.int32), units // 2, units % 2 == 1)

    def _split(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the units of authors on one side only, and the first unit of each other author."""
        firsts = np.flatnonzero(np.diff(self.authors) == 0)
        return np.setdiff1d(np.arange(len(self.authors)), [firsts, firsts + 1]), firsts

    @property
    def are_enough(self) -> bool:
        if min(self.in_focus.sum(), (~self.in_focus).sum()) < MIN_UNITS_PER_SIDE:
            return False
        alone, paired = self._split()
        n_focus = int(self.in_focus[alone].sum())
        # Ten on each side are more than enough, and keep the numbers small.
        focus, others, swaps = (min(n, 10) for n in (n_focus, len(alone) - n_focus, len(paired)))
        return math.comb(focus + others, focus) << swaps >= MIN_LABELLINGS

    def labellings(self, seed: int) -> Bools:
        """Return which units are in the focus: as observed, then a column for each permutation.

        The labels of authors on one side only are shuffled. An author on both sides stays on both,
        and the two labels are swapped with probability 1/2.
        """
        # Unlike Generator, RandomState promises the same stream in every version of NumPy.
        random, (alone, paired) = np.random.RandomState(seed), self._split()
        labels = np.tile(self.in_focus, (1 + N_PERMUTATIONS, 1))
        for row in labels[1:]:
            row[alone] = random.permutation(row[alone])
            row[paired] = random.random_sample(len(paired)) < 0.5
            row[paired + 1] = ~row[paired]
        return np.ascontiguousarray(labels.T)


def distances(labellings: Bools, units: Codes, means: Matrix) -> Floats:
    """Return the test statistic under each labelling, given the mean context of each unit.

    The direction that all the contexts share is projected out. With n_k units, mean m_k and total
    variance s_k^2 on side k, and total variance s^2 over both sides:

        v_k = max(s_k^2, s^2 / n_k) / n_k
        T   = |m_1 - m_2|^2 / (v_1 + v_2), as in Welch's test
        df  = (v_1 + v_2)^2 / (v_1^2 / (n_1 - 1) + v_2^2 / (n_2 - 1))

    The statistic is T^(1 / sqrt(1 + 1 / df)), or NaN if a side has under MIN_USERS units. A plain
    cosine distance would find a difference wherever one side merely uses the word less.
    """
    shared = unit(means.sum(axis=0))
    projected = means - np.outer(means @ shared, shared)
    squares = np.einsum("ij,ij->i", projected, projected)
    focus_sums = np.zeros((labellings.shape[1], projected.shape[1] + 2))
    if squares.sum() <= 1e-8 * np.einsum("ij,ij", means, means):  # All are equal, up to rounding.
        return focus_sums[:, 0]
    columns = np.column_stack([projected, squares, np.ones_like(squares)])
    for start in range(0, len(units), _UNITS_PER_CHUNK):
        chunk = slice(start, start + _UNITS_PER_CHUNK)
        focus_sums += labellings[units[chunk]].T.astype(np.float32) @ columns[chunk]
    # After the projection the contexts sum to zero, so one side's sum is minus the other's.
    sums_square = np.einsum("ij,ij->i", focus_sums[:, :-2], focus_sums[:, :-2])
    sides = np.array([focus_sums[:, -2:], [squares.sum(), len(squares)] - focus_sums[:, -2:]])
    n = np.where(sides[..., 1] >= MIN_USERS, sides[..., 1], np.nan)
    within = (sides[..., 0] - sums_square / n) / (n - 1)
    # The floor is for a few units that posted the same text, and so show no variance.
    variances = np.maximum(within, squares.sum() / (len(squares) - 1) / n) / n
    ratio = sums_square * np.sum(1 / n, axis=0) ** 2 / variances.sum(axis=0)
    # With few units the variance is uncertain, which widens log T by sqrt(1 + 1 / df).
    degrees = variances.sum(axis=0) ** 2 / np.sum(variances**2 / (n - 1), axis=0)
    return np.asarray(ratio ** (1 / np.sqrt(1 + 1 / degrees)))


def z_scores(statistics: Floats) -> Floats:
    """Return each word's observed statistic, standardised by its permuted ones. A row is a word.

    A word with no statistic gets 0 here, and a p-value of 1.
    """
    return np.asarray(_standardised(statistics, statistics[:, 1:])[:, 0].filled(0))


def q_values(statistics: Floats) -> Floats:
    """Return each word's q-value, by the method of Benjamini and Hochberg (1995).

    A word's p-value is the share of all words' permuted z-scores that reach its observed z-score,
    because its own 200 permutations could give no p-value small enough. The observed and permuted
    statistics are standardised together, so that they are exchangeable under the null hypothesis.
    """
    z = _standardised(statistics, statistics)
    null = np.sort(z[:, 1:].compressed())
    n_beyond = len(null) - np.searchsorted(null, z[:, 0].filled(-np.inf))
    p_values = (1 + n_beyond) / (1 + len(null))
    return benjamini_hochberg(p_values)


def _standardised(values: Floats, by: Floats) -> np.ma.MaskedArray:
    known = np.ma.masked_invalid(by)
    centre, deviation = known.mean(axis=1, keepdims=True), known.std(axis=1, keepdims=True)
    # Statistics that differ only by rounding cannot be standardised.
    deviation = np.ma.masked_where(deviation <= 1e-4 * abs(centre), deviation)
    standard: np.ma.MaskedArray = (np.ma.masked_invalid(values) - centre) / deviation
    return standard
