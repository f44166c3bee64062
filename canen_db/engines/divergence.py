"""Detecting a model that has diverged or has learned nothing, for any engine.

With too high a learning rate, vectors can grow very large without becoming NaN. Such a model makes
confidently wrong predictions on its own training text, which a sound model seldom does.

word2vec trains binary classifiers with P(label = 1) = sigmoid(x), where x is a dot product. Let
z = x for label 0 and z = -x for label 1, so that a positive z is a wrong prediction. For one
training example,

    excess = sum over the example's classifiers of max(z - 6, 0)

where z = 6 means odds of 400 to 1 for the wrong label. A model has diverged if the mean excess of
500 random examples is over 10.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Matrix
from canen_db.base.errors import CanenError
from canen_db.engines import sampling
from canen_db.engines.params import Params
from canen_db.spool.reader import Ids
from canen_db.spool.streamer import Streamer

_MARGIN = 6.0
# Real tweets with default parameters give under 0.1. The limit is much higher because gensim stops
# updating pairs beyond the margin, and can leave some there in a model that is still useful.
_MAX_MEAN_EXCESS = 10.0
_N_EXAMPLES = 500
_MAX_NEGATIVES = 20
_MAX_BATCHES = 50
_N_WORDS_COMPARED = 1000


class NothingLearned(CanenError):
    """The engine could learn nothing from the selection. The message is stored as the reason."""


def diverged(params: Params) -> CanenError:
    advice = f"Lower --alpha, which is {params.alpha}"
    if params.negative > _MAX_NEGATIVES:
        advice += f", or lower --negative, which is {params.negative}"
    return CanenError(f"The vectors diverged. {advice}.")


class DivergenceCheck:
    """Checks the matrix `words`, which the engine updates in place. Create it before training."""

    def __init__(self, streamer: Streamer, params: Params, words: Matrix) -> None:
        self._params, self._words = params, words
        self._initial_vectors = words[:_N_WORDS_COMPARED].copy()
        rng = np.random.default_rng(0)
        self._centres, self._neighbours = _draw_examples(streamer, params, rng)
        probabilities = sampling.negative_probabilities(streamer.counts, params.ns_exponent)
        shape = (min(params.negative, _MAX_NEGATIVES), len(self._centres))
        self._negatives = rng.choice(len(probabilities), shape, p=probabilities)

    def check_moved(self) -> None:
        """Raise if all of the most frequent words still have their initial vectors."""
        if (self._words[:_N_WORDS_COMPARED] == self._initial_vectors).all():
            raise NothingLearned(
                f"training left the vectors as they began, since a sample of {self._params.sample} "
                f"kept too few words or an alpha of {self._params.alpha} is too low"
            )

    def check_negative_sampling(self, contexts: Matrix) -> None:
        """Raise if the model has diverged. The centre word has label 1, and each negative 0."""
        inputs = self._inputs()
        excess = _excess(-_dots(inputs, contexts[self._centres]))
        for negatives in self._negatives:
            dots = _dots(inputs, contexts[negatives])[negatives != self._centres]
            excess += _excess(dots) * self._params.negative / len(self._negatives)
        self._check_excess(excess)

    def check_hierarchical_softmax(
        self, nodes: Matrix, paths: Sequence[Ids], codes: Sequence[NDArray[np.uint8]]
    ) -> None:
        """Raise if the model has diverged. Each node on a word's Huffman path is a classifier."""
        excess = 0.0
        for vector, centre in zip(self._inputs(), self._centres, strict=True):
            dots = _dots(vector, nodes[paths[centre]])
            # gensim's code is 1 - label.
            excess += _excess(np.where(codes[centre], dots, -dots))
        self._check_excess(excess)

    def _inputs(self) -> Matrix:
        """Return each example's input: a neighbour's vector, or for CBOW the neighbours' mean."""
        if not self._params.cbow:
            return self._words[self._neighbours[:, 0]]
        means = [self._words[row[row >= 0]].mean(axis=0) for row in self._neighbours]
        return np.reshape(means, (len(means), self._words.shape[1]))

    def _check_excess(self, excess: float) -> None:
        # `not <=` is also true for NaN.
        if not excess <= _MAX_MEAN_EXCESS * len(self._centres):
            raise diverged(self._params)


def _dots(a: Matrix, b: Matrix) -> Matrix:
    return np.asarray(np.einsum("...i,...i", a, b))


def _excess(z: Matrix) -> float:
    return float(np.maximum(z - _MARGIN, 0).sum(dtype=np.float64))


def _draw_examples(streamer: Streamer, params: Params, rng: np.random.Generator) -> tuple[Ids, Ids]:
    """Return centre words drawn as in training, and a row of neighbours for each, padded with -1.

    Skip-gram predicts the centre from one neighbour, and CBOW from all of them.
    """
    tokens, sentences = _subsampled_batch(streamer, params.sample, rng)
    starts = np.searchsorted(sentences, sentences, side="left")
    ends = np.searchsorted(sentences, sentences, side="right") - 1
    with_neighbours = np.flatnonzero(starts < ends)
    centres = rng.choice(with_neighbours, _N_EXAMPLES) if len(with_neighbours) else with_neighbours
    radii = rng.integers(1, params.window + 1, len(centres))
    firsts = np.maximum(centres - radii, starts[centres])
    sizes = np.minimum(centres + radii, ends[centres]) - firsts
    offsets = np.arange(sizes.max(initial=1)) if params.cbow else rng.integers(sizes)[:, None]
    positions = firsts[:, None] + offsets
    positions += positions >= centres[:, None]
    neighbours = np.where(offsets < sizes[:, None], tokens.take(positions, mode="clip"), -1)
    return tokens[centres], neighbours


def _subsampled_batch(
    streamer: Streamer, sample: float, rng: np.random.Generator
) -> tuple[Ids, NDArray[np.intp]]:
    """Return tokens and their sentence numbers, from the first batch in which a pair survives."""
    probabilities = sampling.keep_probabilities(streamer.counts, sample)
    for tokens, bounds in islice(streamer.batches(0), _MAX_BATCHES):
        kept = rng.random(len(tokens)) < probabilities[tokens]
        sentences = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))[kept]
        if (sentences[1:] == sentences[:-1]).any():
            break
    return tokens[kept], sentences
