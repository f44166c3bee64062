"""Telling a trained model from one that diverged or never began, whichever engine trains it.

Divergence need not show as NaN: with too high a learning rate, vectors can fly out and stay finite.
What gives them away is being sure and wrong. A dot product of 6 stands for odds of 400 to 1, so a
sound model is seldom that far on the wrong side of a choice that it is trained on.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from canen_db.base.errors import CanenError
from canen_db.engines import sampling
from canen_db.engines.params import Params
from canen_db.spool.reader import Ids
from canen_db.spool.streamer import Streamer

Matrix = NDArray[np.float32]

_SURE = 6.0
# How far past that the mistakes on the average example may reach, in all. Real tweets with default
# parameters give under 0.1. gensim can leave words stuck there in a model that is still of use.
_MOST_EXCESS = 10.0

_N_EXAMPLES = 500
_MOST_NEGATIVES = 20
_MOST_BATCHES = 50
_N_WORDS_WATCHED = 1000


class NothingLearned(CanenError):
    """The selection gives the engine nothing to learn. The message is the reason."""


def diverged(params: Params) -> CanenError:
    also = f", or negative from {params.negative}" if params.negative > _MOST_NEGATIVES else ""
    return CanenError(f"Its vectors diverged. Lower alpha from {params.alpha}{also}.")


class DivergenceCheck:
    """Watches word vectors that are about to be trained in place, on examples from their text."""

    def __init__(self, streamer: Streamer, params: Params, words: Matrix) -> None:
        self._params, self._words = params, words
        self._first = words[:_N_WORDS_WATCHED].copy()
        rng = np.random.default_rng(0)
        self._centres, self._neighbours = _examples(streamer, params, rng)
        drawn = sampling.of_being_drawn(streamer.counts, params.ns_exponent)
        shape = (min(params.negative, _MOST_NEGATIVES), len(self._centres))
        self._negatives = rng.choice(len(drawn), shape, p=drawn)

    def check_moved(self) -> None:
        """Refuse a model whose commonest words all have the vectors that they began with."""
        if (self._words[:_N_WORDS_WATCHED] == self._first).all():
            raise NothingLearned(
                f"training left the vectors as they began, since a sample of {self._params.sample} "
                f"kept too few words or an alpha of {self._params.alpha} is too low"
            )

    def check_negative_sampling(self, contexts: Matrix) -> None:
        """Refuse a model that is far too sure that centre words are negatives, or the reverse."""
        inputs = self._inputs()
        excess = _excess(-_dots(inputs, contexts[self._centres]))
        for negatives in self._negatives:
            dots = _dots(inputs, contexts[negatives])[negatives != self._centres]
            excess += _excess(dots) * self._params.negative / len(self._negatives)
        self._judge(excess)

    def check_hierarchical_softmax(
        self, nodes: Matrix, paths: Sequence[Ids], turns: Sequence[NDArray[np.uint8]]
    ) -> None:
        """Refuse a model that is far too sure of wrong turns on the paths to centre words."""
        excess = 0.0
        for vector, centre in zip(self._inputs(), self._centres, strict=True):
            dots = _dots(vector, nodes[paths[centre]])
            # A turn's code is 0 where the dot product should be high.
            excess += _excess(np.where(turns[centre], dots, -dots))
        self._judge(excess)

    def _inputs(self) -> Matrix:
        """Return the vector that is to predict each centre word."""
        if not self._params.cbow:
            return self._words[self._neighbours[:, 0]]
        means = [self._words[row[row >= 0]].mean(axis=0) for row in self._neighbours]
        return np.reshape(means, (len(means), self._words.shape[1]))

    def _judge(self, excess: float) -> None:
        # Written so that an excess of NaN is refused too.
        if not excess <= _MOST_EXCESS * len(self._centres):
            raise diverged(self._params)


def _dots(a: Matrix, b: Matrix) -> Matrix:
    return np.asarray(np.einsum("...i,...i", a, b))


def _excess(should_be_low: Matrix) -> float:
    return float(np.maximum(should_be_low - _SURE, 0).sum(dtype=np.float64))


def _examples(streamer: Streamer, params: Params, rng: np.random.Generator) -> tuple[Ids, Ids]:
    """Return centre words drawn as in training, and a row of neighbours for each, padded with -1.

    Skip-gram predicts the centre from one neighbour, and CBOW from all of them.
    """
    tokens, sentences = _some_text(streamer, params.sample, rng)
    starts = np.searchsorted(sentences, sentences, side="left")
    ends = np.searchsorted(sentences, sentences, side="right") - 1
    in_pairs = np.flatnonzero(starts < ends)
    centres = rng.choice(in_pairs, _N_EXAMPLES) if len(in_pairs) else in_pairs
    reaches = rng.integers(1, params.window + 1, len(centres))
    firsts = np.maximum(centres - reaches, starts[centres])
    sizes = np.minimum(centres + reaches, ends[centres]) - firsts
    places = np.arange(sizes.max(initial=1)) if params.cbow else rng.integers(sizes)[:, None]
    positions = firsts[:, None] + places
    positions += positions >= centres[:, None]
    neighbours = np.where(places < sizes[:, None], tokens.take(positions, mode="clip"), -1)
    return tokens[centres], neighbours


def _some_text(
    streamer: Streamer, sample: float, rng: np.random.Generator
) -> tuple[Ids, NDArray[np.intp]]:
    """Return the tokens, and the sentence of each, of an early batch that keeps a pair."""
    kept_chances = sampling.of_being_kept(streamer.counts, sample)
    for tokens, bounds in islice(streamer.batches(0), _MOST_BATCHES):
        kept = rng.random(len(tokens)) < kept_chances[tokens]
        sentences = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))[kept]
        if (sentences[1:] == sentences[:-1]).any():
            break
    return tokens[kept], sentences
