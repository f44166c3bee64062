"""Turning sentences into steps of stochastic gradient descent: subsampling, windows and negatives.

One step trains some of a centre word's neighbours (the other words in its window) against six
targets: the centre word and five negative samples. gensim draws new negatives for each neighbour.
Here the neighbours share them, as in pWord2Vec (Ji et al. 2016), so that a step reads only six rows
of the context matrix.
"""

import math
from collections.abc import Iterator

import numba
import numpy as np
from numpy.typing import NDArray

from canen_db.engines import sampling
from canen_db.engines.fast import draws
from canen_db.engines.fast.compiling import compiled
from canen_db.engines.fast.draws import draw_negative, random_bits, uniform_integer
from canen_db.engines.params import Params
from canen_db.spool.reader import Ids
from canen_db.spool.streamer import Bounds

# A window with more neighbours than this, or a model with more negatives, takes several steps.
MAX_NEIGHBOURS = 16
NEGATIVES = 5

# A step computes all its gradients before it updates anything, so it overshoots if its neighbours
# are similar words. To prevent that, (neighbours per step) * alpha is limited to about this value.
_MAX_TOTAL_RATE = 0.25

STEP = np.dtype(
    [
        # The position of the centre word.
        ("centre", np.uint32),
        # The neighbours are at consecutive positions from `first`, skipping the centre word.
        ("first", np.uint32),
        ("n_neighbours", np.uint32),
        # The centre word, then the negatives. Unused slots repeat the centre word.
        ("targets", np.uint32, 1 + NEGATIVES),
    ]
)
Steps = NDArray[np.void]

# Steps are made in blocks that fit in the CPU cache. A second limit, on steps * vector_size, keeps
# each block quick to apply, so that progress is reported often.
_STEPS_PER_BLOCK = 2048
_DIMENSIONS_PER_BLOCK = 2**20

# Where to resume in the next block: the sentence, the centre word's position, the number of its
# neighbours that are finished, and the number of negatives drawn so far for the next neighbours.
_Cursor = tuple[int, int, int, int]

# numba's types for the arguments of the compiled functions.
STEPS, IDS, _BOUNDS = numba.from_dtype(STEP)[::1], numba.int32[::1], numba.intp[::1]
_CURSOR, _SIZES = numba.types.UniTuple(numba.intp, 4), numba.types.UniTuple(numba.intp, 3)


class Planner:
    """Makes the steps for a vocabulary. It keeps no state, so threads can share one."""

    def __init__(self, counts: NDArray[np.int64], params: Params, n_groups: int = 1) -> None:
        """With several groups, `subsample` takes tokens numbered as group * n_words + word."""
        drop_thresholds = draws.thresholds(1 - sampling.keep_probabilities(counts, params.sample))
        self._drop_thresholds = np.tile(drop_thresholds, n_groups)
        self._table = draws.alias_table(sampling.negative_probabilities(counts, params.ns_exponent))
        self._window, self._negative = params.window, params.negative
        self._n_steps = min(_STEPS_PER_BLOCK, _DIMENSIONS_PER_BLOCK // params.vector_size)
        # If a neighbour's negatives take k steps, the centre word has the weight 1/k in each.
        self.centre_weight = 1 / math.ceil(params.negative / NEGATIVES)

    def subsample(self, tokens: Ids, bounds: Bounds, seed: np.uint64) -> tuple[Ids, Bounds]:
        """Drop frequent words at random. Return the remaining tokens and their sentence bounds."""
        tokens, bounds = tokens.copy(), bounds.copy()
        _subsample(tokens, bounds, self._drop_thresholds, seed)
        return tokens[: bounds[-1]], bounds

    def steps(self, tokens: Ids, bounds: Bounds, alpha: float, seed: np.uint64) -> Iterator[Steps]:
        """Yield the steps for these sentences, in order, one block at a time."""
        neighbours_per_step = min(max(round(_MAX_TOTAL_RATE / alpha), 1), MAX_NEIGHBOURS)
        sizes, cursor = (self._window, self._negative, neighbours_per_step), (0, 0, 0, 0)
        while cursor[1] < len(tokens):
            steps = np.empty(self._n_steps, STEP)
            n_steps, cursor = _fill(steps, cursor, tokens, bounds, sizes, self._table, seed)
            if n_steps:
                yield steps[:n_steps]


@compiled(IDS, _BOUNDS, numba.uint32[::1], numba.uint64)
def _subsample(
    tokens: Ids, bounds: Bounds, drop_thresholds: NDArray[np.uint32], seed: np.uint64
) -> None:
    start = n_kept = 0
    for sentence in range(1, len(bounds)):
        for position in range(start, bounds[sentence]):
            tokens[n_kept] = word = tokens[position]
            n_kept += np.uint32(random_bits(seed, position)) >= drop_thresholds[word]
        start, bounds[sentence] = bounds[sentence], n_kept


@compiled(STEPS, _CURSOR, IDS, _BOUNDS, _SIZES, numba.uint32[:, ::1], numba.uint64)
def _fill(
    steps: Steps,
    cursor: _Cursor,
    tokens: Ids,
    bounds: Bounds,
    sizes: tuple[int, int, int],
    table: NDArray[np.uint32],
    seed: np.uint64,
) -> tuple[int, _Cursor]:
    """Fill `steps`, starting at the cursor. Return the number written, and the new cursor."""
    window, negative, neighbours_per_step = sizes
    sentence, centre, n_done, n_drawn = cursor
    n_steps = 0
    while centre < len(tokens):
        while bounds[sentence + 1] <= centre:
            sentence += 1
        word, bits = tokens[centre], random_bits(seed, centre)
        # As in word2vec, the radius is uniform in [1, window], so nearer words are used more often.
        radius = 1 + int(uniform_integer(bits, window))
        first = max(centre - radius, bounds[sentence])
        n_neighbours = min(centre + radius, bounds[sentence + 1] - 1) - first
        while n_done < n_neighbours:
            if n_steps == len(steps):
                return n_steps, (sentence, centre, n_done, n_drawn)
            step = steps[n_steps]
            step["centre"], step["first"] = centre, first + n_done
            step["n_neighbours"] = min(n_neighbours - n_done, neighbours_per_step)
            step["targets"][0] = word
            for slot in range(NEGATIVES):
                draw = n_done * negative + n_drawn + slot
                step["targets"][1 + slot] = draw_negative(random_bits(bits, draw), table)
            # If `negative` is not a multiple of NEGATIVES, the last step has unused slots.
            for slot in range(negative - n_drawn, NEGATIVES):
                step["targets"][1 + slot] = word
            n_steps, n_drawn = n_steps + 1, n_drawn + NEGATIVES
            if n_drawn >= negative:
                n_done, n_drawn = n_done + neighbours_per_step, 0
        centre, n_done = centre + 1, 0
    return n_steps, (sentence, centre, 0, 0)
