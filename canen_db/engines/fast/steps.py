"""From sentences to steps: which words are kept, and the window and the negatives of each.

gensim draws negatives for each pair of words. Here the words of a window share theirs, as in
pWord2Vec, so that a step reads six rows of the context matrix however many neighbours it has.
"""

import math
from collections.abc import Iterator

import numba
import numpy as np
from numpy.typing import NDArray

from canen_db.engines import sampling
from canen_db.engines.fast import draws
from canen_db.engines.fast.compiling import compiled
from canen_db.engines.fast.draws import below, draw_negative, random_bits
from canen_db.engines.params import Params
from canen_db.spool.reader import Ids
from canen_db.spool.streamer import Bounds

# A window with more neighbours than this, or a model with more negatives, takes several steps.
NEIGHBOURS = 16
NEGATIVES = 5

# A step's changes add up unchecked, and overshoot where its words are alike. So the higher the
# learning rate, the fewer its neighbours: their rates add up to about this much at most.
_MOST_RATE_A_STEP = 0.25

STEP = np.dtype(
    [
        # The position of the centre word.
        ("centre", np.uint32),
        # The neighbours are a run of positions, counted as if the centre word were taken out.
        ("first", np.uint32),
        ("n_neighbours", np.uint32),
        # The centre word, then the negatives. A place that is not needed repeats the centre word.
        ("targets", np.uint32, 1 + NEGATIVES),
    ]
)
Steps = NDArray[np.void]
STEPS = numba.from_dtype(STEP)[::1]

# Few enough to stay in cache, and, counted over their dimensions, to be learned in a moment.
_STEPS_AT_ONCE = 2048
_DIMENSIONS_AT_ONCE = 2**20

# How far the planning has come: the sentence, the centre's position, how many of its neighbours are
# done with, and how many negatives the next ones have had.
_Cursor = tuple[int, int, int, int]
_CURSOR = numba.types.UniTuple(numba.intp, 4)


class Planner:
    """Makes the steps for a vocabulary. It keeps no state, so threads can share one."""

    def __init__(self, counts: NDArray[np.int64], params: Params, n_groups: int = 1) -> None:
        """With groups, `subsample` takes indexes into that many vocabularies, end to end."""
        dropping = draws.thresholds(1 - sampling.of_being_kept(counts, params.sample))
        self._dropping = np.tile(dropping, n_groups)
        self._table = draws.negative_table(sampling.of_being_drawn(counts, params.ns_exponent))
        self._window, self._negative = params.window, params.negative
        self._n_steps = min(_STEPS_AT_ONCE, _DIMENSIONS_AT_ONCE // params.vector_size)
        # With several steps' worth of negatives, each step carries a share of the centre word.
        self.centre_weight = 1 / math.ceil(params.negative / NEGATIVES)

    def subsample(self, tokens: Ids, bounds: Bounds, seed: np.uint64) -> tuple[Ids, Bounds]:
        """Return the tokens that are kept, and the same sentences' bounds among them."""
        tokens, bounds = tokens.copy(), bounds.copy()
        _subsample(tokens, bounds, self._dropping, seed)
        return tokens[: bounds[-1]], bounds

    def steps(self, tokens: Ids, bounds: Bounds, alpha: float, seed: np.uint64) -> Iterator[Steps]:
        """Yield the steps of these sentences, in order, some at a time."""
        at_once = min(max(round(_MOST_RATE_A_STEP / alpha), 1), NEIGHBOURS)
        sizes, cursor = (self._window, self._negative, at_once), (0, 0, 0, 0)
        while cursor[1] < len(tokens):
            steps = np.empty(self._n_steps, STEP)
            n_steps, cursor = _fill(steps, cursor, tokens, bounds, sizes, self._table, seed)
            if n_steps:
                yield steps[:n_steps]


@compiled(numba.int32[::1], numba.intp[::1], numba.uint32[::1], numba.uint64)
def _subsample(tokens: Ids, bounds: Bounds, dropping: NDArray[np.uint32], seed: np.uint64) -> None:
    start = n_kept = 0
    for sentence in range(1, len(bounds)):
        for position in range(start, bounds[sentence]):
            tokens[n_kept] = word = tokens[position]
            n_kept += np.uint32(random_bits(seed, position)) >= dropping[word]
        start, bounds[sentence] = bounds[sentence], n_kept


@compiled(
    STEPS,
    _CURSOR,
    numba.int32[::1],
    numba.intp[::1],
    numba.types.UniTuple(numba.intp, 3),
    numba.uint32[:, ::1],
    numba.uint64,
)
def _fill(
    steps: Steps,
    cursor: _Cursor,
    tokens: Ids,
    bounds: Bounds,
    sizes: tuple[int, int, int],
    table: NDArray[np.uint32],
    seed: np.uint64,
) -> tuple[int, _Cursor]:
    """Write steps from the cursor on, while there is room. Return how many, and the new cursor."""
    window, negative, neighbours_at_once = sizes
    sentence, centre, n_passed, n_drawn = cursor
    n_steps = 0
    while centre < len(tokens):
        while bounds[sentence + 1] <= centre:
            sentence += 1
        word, bits = tokens[centre], random_bits(seed, centre)
        # As in word2vec, near words count for more because the window's reach is drawn evenly.
        reach = 1 + int(below(bits, window))
        first = max(centre - reach, bounds[sentence])
        n_neighbours = min(centre + reach, bounds[sentence + 1] - 1) - first
        while n_passed < n_neighbours:
            if n_steps == len(steps):
                return n_steps, (sentence, centre, n_passed, n_drawn)
            step = steps[n_steps]
            step["centre"], step["first"] = centre, first + n_passed
            step["n_neighbours"] = min(n_neighbours - n_passed, neighbours_at_once)
            step["targets"][0] = word
            for place in range(NEGATIVES):
                draw = n_passed * negative + n_drawn + place
                step["targets"][1 + place] = draw_negative(random_bits(bits, draw), table)
            # The last step of a pair may have places to spare.
            for place in range(negative - n_drawn, NEGATIVES):
                step["targets"][1 + place] = word
            n_steps, n_drawn = n_steps + 1, n_drawn + NEGATIVES
            if n_drawn >= negative:
                n_passed, n_drawn = n_passed + neighbours_at_once, 0
        centre, n_passed = centre + 1, 0
    return n_steps, (sentence, centre, 0, 0)
