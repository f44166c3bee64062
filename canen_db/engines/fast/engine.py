"""Training with the fast engine, from gensim's first vectors and at its learning rates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from canen_db.engines.divergence import DivergenceCheck
from canen_db.engines.fast import lanes, update
from canen_db.engines.fast.lanes import Matrix
from canen_db.engines.fast.steps import Planner
from canen_db.engines.fast.threads import share_out
from canen_db.engines.params import Params
from canen_db.spool.reader import Ids
from canen_db.spool.streamer import Bounds, Streamer

# Vectors that fly out can find their way back as the rate falls, but not to a sound model. So they
# are checked this many times along the way.
_N_CHECKS = 20

_WORDS_AT_ONCE = 1024


@dataclass(frozen=True)
class _Batch:
    tokens: Ids
    bounds: Bounds
    # How many tokens came before these, over all epochs.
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
    """Given each tweet's group, return a matrix of word vectors for each group, end to end.

    They start equal and share their context vectors, so they need no alignment.
    """
    n_words, n_groups = len(streamer.words), 1 if groups is None else int(groups.max()) + 1
    planner = Planner(streamer.counts, params, n_groups)
    words = _first_vectors(n_groups, n_words, params.vector_size, seed, advance)
    contexts = lanes.zeros(n_words, words.shape[1])
    # Every group's vectors answer to the same contexts, so the largest stands for all.
    watched = 0 if groups is None else int(np.bincount(groups).argmax())
    watch = DivergenceCheck(streamer, params, words[watched * n_words :][:n_words])
    total = streamer.n_tokens * params.epochs
    fall_a_token = (params.alpha - params.min_alpha) / total

    def learn(batch: _Batch) -> Iterator[int]:
        rows, bounds = planner.subsample(batch.tokens, batch.bounds, batch.subsampling_seed)
        tokens = rows % n_words if n_groups > 1 else rows
        n_done, alpha = 0, params.alpha - fall_a_token * batch.n_before
        for steps in planner.steps(tokens, bounds, alpha, batch.steps_seed):
            alpha = params.alpha - fall_a_token * (batch.n_before + n_done)
            update.learn(words, contexts, rows, steps, alpha, planner.centre_weight)
            reached = (int(steps["centre"][-1]) + 1) * len(batch.tokens) // len(tokens)
            yield reached - n_done
            n_done = reached
        n_after = batch.n_before + len(batch.tokens)
        if n_after * _N_CHECKS // total > batch.n_before * _N_CHECKS // total:
            watch.check_negative_sampling(contexts)
        yield len(batch.tokens) - n_done

    share_out(_batches(streamer, groups, params.epochs, seed), learn, threads, advance)
    watch.check_moved()
    watch.check_negative_sampling(contexts)
    return words[:, : params.vector_size]


def _first_vectors(
    n_groups: int, n_words: int, size: int, seed: int, advance: Callable[[int], None]
) -> Matrix:
    """Return what gensim starts from with this seed: numbers between -1 / size and 1 / size."""
    words, rng = lanes.zeros(n_groups * n_words, size), np.random.default_rng(seed)
    for first in range(0, n_words, _WORDS_AT_ONCE):
        vectors = words.reshape(n_groups, n_words, -1)[:, first : first + _WORDS_AT_ONCE, :size]
        vectors[:] = (2 * rng.random(vectors.shape[1:], np.float32) - 1) / size
        advance(0)
    return words


def _batches(streamer: Streamer, groups: Ids | None, epochs: int, seed: int) -> Iterator[_Batch]:
    seeds, n_before = np.random.PCG64(seed).jumped(), 0
    for epoch in range(epochs):
        for tokens, bounds in streamer.batches(epoch, groups):
            yield _Batch(tokens, bounds, n_before, *seeds.random_raw(2))
            n_before += len(tokens)
