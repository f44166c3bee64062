"""Whether the focus's authors use a word in other company than the rest do, beyond chance.

A voice is one author on one side, the focus or the rest. Each voice counts once.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Codes, Floats, Matrix
from canen_db.stats.vectors import unit

N_PERMUTATIONS = 200
# With fewer, the permutations would keep repeating the true labelling.
FEWEST_A_SIDE, FEWEST_LABELLINGS = 5, 1000
# Fewer users of a word on a side show their own habits, and nothing of the side's.
FEWEST_USERS = 3

_VOICES_AT_ONCE = 20_000


@dataclass(frozen=True)
class AuthorSides:
    # The voice of each tweet.
    of_tweets: Codes
    # For each voice. An author's two are next to each other.
    authors: Codes
    in_focus: NDArray[np.bool_]

    @classmethod
    def of(cls, authors: Codes, in_focus: NDArray[np.bool_]) -> "AuthorSides":
        voices, of_tweets = np.unique(2 * authors + in_focus, return_inverse=True)
        return cls(of_tweets.astype(np.int32), voices // 2, voices % 2 == 1)

    def _split(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the voices of authors who are on one side, and the first of each other's two."""
        firsts = np.flatnonzero(np.diff(self.authors) == 0)
        return np.setdiff1d(np.arange(len(self.authors)), [firsts, firsts + 1]), firsts

    @property
    def are_enough(self) -> bool:
        if min(self.in_focus.sum(), (~self.in_focus).sum()) < FEWEST_A_SIDE:
            return False
        alone, paired = self._split()
        n_own = int(self.in_focus[alone].sum())
        # Ten on each side are more than enough, and keep the numbers small.
        own, others, swaps = (min(n, 10) for n in (n_own, len(alone) - n_own, len(paired)))
        return math.comb(own + others, own) << swaps >= FEWEST_LABELLINGS

    def labellings(self, seed: int) -> NDArray[np.bool_]:
        """Return who is in the focus: a column for the truth, then one for each permutation.

        Authors who are on one side trade sides among themselves. One who is on both stays on both,
        and their two voices swap or not.
        """
        # Unlike Generator, RandomState promises the same stream in every version of NumPy.
        random, (alone, paired) = np.random.RandomState(seed), self._split()
        labels = np.tile(self.in_focus, (1 + N_PERMUTATIONS, 1))
        for row in labels[1:]:
            row[alone] = random.permutation(row[alone])
            row[paired] = random.random_sample(len(paired)) < 0.5
            row[paired + 1] = ~row[paired]
        return np.ascontiguousarray(labels.T)


def distances(labellings: NDArray[np.bool_], voices: Codes, means: Matrix) -> Floats:
    """Return, for each labelling, how far apart the two sides' mean contexts point.

    That is the square of the gap between them, across the direction that all share, over the
    variance that each side's number and spread of voices give it, as in Welch's test. A plain
    cosine distance would find a difference wherever one side just uses the word less. It is NaN
    where a side has too few voices.
    """
    shared = unit(means.sum(axis=0))
    across = means - np.outer(means @ shared, shared)
    squares = np.einsum("ij,ij->i", across, across)
    own = np.zeros((labellings.shape[1], across.shape[1] + 2))
    if squares.sum() <= 1e-8 * np.einsum("ij,ij", means, means):  # All agree, but for rounding.
        return own[:, 0]
    columns = np.column_stack([across, squares, np.ones_like(squares)])
    for start in range(0, len(voices), _VOICES_AT_ONCE):
        some = slice(start, start + _VOICES_AT_ONCE)
        own += labellings[voices[some]].T.astype(np.float32) @ columns[some]
    # The voices sum to zero across the shared direction, so one side's sum is minus the other's.
    sums_square = np.einsum("ij,ij->i", own[:, :-2], own[:, :-2])
    sides = np.array([own[:, -2:], [squares.sum(), len(squares)] - own[:, -2:]])
    n = np.where(sides[..., 1] >= FEWEST_USERS, sides[..., 1], np.nan)
    within = (sides[..., 0] - sums_square / n) / (n - 1)
    # A few voices who posted the same words show no spread, which proves nothing.
    variances = np.maximum(within, squares.sum() / (len(squares) - 1) / n) / n
    ratio = sums_square * np.sum(1 / n, axis=0) ** 2 / variances.sum(axis=0)
    # With few voices the variance is itself unsure, and widens the log of the ratio by this much.
    degrees = variances.sum(axis=0) ** 2 / np.sum(variances**2 / (n - 1), axis=0)
    return np.asarray(ratio ** (1 / np.sqrt(1 + 1 / degrees)))


def z_scores(found: Floats) -> Floats:
    """Return how far each word's true distance lies past its permuted ones. A row is a word.

    One that has no distance gets 0 here, and a p-value of 1.
    """
    return np.asarray(_standardised(found, found[:, 1:])[:, 0].filled(0))


def q_values(found: Floats) -> Floats:
    """Return each word's false discovery rate, by Benjamini and Hochberg's method.

    A word's p-value is its place among the permuted z-scores of all words, since its own 200 could
    give none small enough. The truth is standardised with its permutations, so all are alike.
    """
    z = _standardised(found, found)
    null = np.sort(z[:, 1:].compressed())
    n_beyond = len(null) - np.searchsorted(null, z[:, 0].filled(-np.inf))
    p_values = (1 + n_beyond) / (1 + len(null))
    order = np.argsort(-p_values)
    stepped = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return np.asarray(stepped[np.argsort(order)])


def _standardised(values: Floats, by: Floats) -> np.ma.MaskedArray:
    known = np.ma.masked_invalid(by)
    centre, deviation = known.mean(axis=1, keepdims=True), known.std(axis=1, keepdims=True)
    # Distances that differ only by rounding have no spread to go by.
    deviation = np.ma.masked_where(deviation <= 1e-4 * abs(centre), deviation)
    standard: np.ma.MaskedArray = (np.ma.masked_invalid(values) - centre) / deviation
    return standard
