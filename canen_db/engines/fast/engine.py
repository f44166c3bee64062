"""The fast engine's training loop, with gensim's initial vectors and learning rate schedule.

The learning rate falls linearly: alpha - (alpha - min_alpha) * tokens done / tokens in all epochs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from canen_db.base.arrays import Matrix
from canen_db.engines.divergence import DivergenceCheck
from canen_db.engines.fast import simd, update
from canen_db.engines.fast.steps import Planner
from canen_db.engines.fast.threads import run_batches
from canen_db.engines.params import Params
from canen_db.spool.reader import Ids
from canen_db.spool.streamer import Bounds, Streamer

# Diverged vectors can shrink again as the learning rate falls, although the model is still ruined.
# So the check for divergence runs this many times during training, as well as at the end.
_N_CHECKS = 20

_WORDS_PER_BLOCK = 1024


@dataclass(frozen=True)
class _Batch:
    tokens: Ids
    bounds: Bounds
    # The number of tokens in all earlier batches, including earlier epochs.
    n_before: int
    subsampling_seed: np.uint64
    steps_seed: np.uint64


def train(
    streamer: Streamer, params: Params, seed: int, threads: int, advance: Callable[[int], None]
) -> Matrix:
    return train_by_group(streamer, None, params, seed, threads, advance)


def train_by_group(
    streamer: Streamer,
    groups: Ids | None,
    params: Params,
    seed: int,
    threads: int,
    advance: Callable[[int], None],
) -> Matrix:
    """Train one matrix of word vectors per group, given each tweet's group number.

    The matrices are stacked: word w of group g is row g * n_words + w. They start equal and share
    one matrix of context vectors, so they need no alignment.
    """
    n_words, n_groups = len(streamer.words), 1 if groups is None else int(groups.max()) + 1
    planner = Planner(streamer.counts, params, n_groups)
    words = _initial_vectors(n_groups, n_words, params.vector_size, seed, advance)
    contexts = simd.zeros(n_words, words.shape[1])
    # All groups share the context vectors, so it is enough to check the largest group.
    largest = 0 if groups is None else int(np.bincount(groups).argmax())
    check = DivergenceCheck(streamer, params, words[largest * n_words :][:n_words])
    n_total = streamer.n_tokens * params.epochs
    decay_per_token = (params.alpha - params.min_alpha) / n_total

    def learn(batch: _Batch) -> Iterator[int]:
        """Train on a batch, and yield progress as numbers of tokens before subsampling."""
        rows, bounds = planner.subsample(batch.tokens, batch.bounds, batch.subsampling_seed)
        tokens = rows % n_words if n_groups > 1 else rows
        n_done, alpha = 0, params.alpha - decay_per_token * batch.n_before
        for steps in planner.steps(tokens, bounds, alpha, batch.steps_seed):
            alpha = params.alpha - decay_per_token * (batch.n_before + n_done)
            update.learn(words, contexts, rows, steps, alpha, planner.centre_weight)
            reached = (int(steps["centre"][-1]) + 1) * len(batch.tokens) // len(tokens)
            yield reached - n_done
            n_done = reached
        n_after = batch.n_before + len(batch.tokens)
        if n_after * _N_CHECKS // n_total > batch.n_before * _N_CHECKS // n_total:
            check.check_negative_sampling(contexts)
        yield len(batch.tokens) - n_done

    run_batches(_batches(streamer, groups, params.epochs, seed), learn, threads, advance)
    check.check_moved()
    check.check_negative_sampling(contexts)
    return words[:, : params.vector_size]


def _initial_vectors(
    n_groups: int, n_words: int, size: int, seed: int, advance: Callable[[int], None]
) -> Matrix:
    """Return gensim's initial vectors for this seed, which are uniform in [-1/size, 1/size)."""
    words, rng = simd.zeros(n_groups * n_words, size), np.random.default_rng(seed)
    for first in range(0, n_words, _WORDS_PER_BLOCK):
        vectors = words.reshape(n_groups, n_words, -1)[:, first : first + _WORDS_PER_BLOCK, :size]
        vectors[:] = (2 * rng.random(vectors.shape[1:], np.float32) - 1) / size
        advance(0)  # Raises if training has been cancelled.
    return words


def _batches(streamer: Streamer, groups: Ids | None, epochs: int, seed: int) -> Iterator[_Batch]:
    seeds, n_before = np.random.PCG64(seed).jumped(), 0
    for epoch in range(epochs):
        for tokens, bounds in streamer.batches(epoch, groups):
            yield _Batch(tokens, bounds, n_before, *seeds.random_raw(2))
            n_before += len(tokens)
