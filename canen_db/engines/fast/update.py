"""One step of skip-gram with negative sampling, over and over.

Each neighbour's word vector is drawn towards the centre's context vector and pushed from those of
five negatives, and they move likewise. That is two passes over the rows: one for all the dot
products, and one for all the changes.

gensim skips a pair whose dot product is past 6, even on the wrong side, which can leave words stuck
there for good. Shared negatives make that likelier, so here such a pair is learned from.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from canen_db.engines.fast import lanes
from canen_db.engines.fast.compiling import compiled, inlined
from canen_db.engines.fast.lanes import LANES, Lanes, Matrix, load, pack, prefetch, store
from canen_db.engines.fast.steps import NEIGHBOURS, STEPS, Steps
from canen_db.spool.reader import Ids

# How far ahead rows are fetched: in steps for the targets, and in positions for the words.
_STEPS_AHEAD = 2
_POSITIONS_AHEAD = 12

# One value for each target. Unlike an array, a tuple stays in registers.
_Six = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]


def learn(
    words: Matrix, contexts: Matrix, rows: Ids, steps: Steps, alpha: float, centre_weight: float
) -> None:
    """Take the steps, at the learning rate alpha. The matrices must come from `lanes.zeros`.

    `rows` gives each position's row in `words`, and the steps' targets are rows of `contexts`. The
    two are independent, so `words` may stack a matrix for each region over one `contexts`.
    """
    neighbours, gradients = np.empty(NEIGHBOURS, np.uint32), lanes.zeros(NEIGHBOURS, LANES)
    _learn(words, contexts, rows, steps, alpha, centre_weight, neighbours, gradients)


@inlined
def _first_six(values: NDArray[np.number]) -> _Six:
    return values[0], values[1], values[2], values[3], values[4], values[5]


@inlined
def _six_zeros() -> _Six:
    zero = pack((0,))
    return zero, zero, zero, zero, zero, zero


@inlined
def _weights(t: _Six, centre_weight: float) -> Lanes:
    """Return how much each target counts. As in gensim, the centre word is no negative."""
    return pack(
        (centre_weight, t[1] != t[0], t[2] != t[0], t[3] != t[0], t[4] != t[0], t[5] != t[0])
    )


@inlined
def _load_six(matrix: Matrix, rows: _Six, column: int) -> _Six:
    return (
        load(matrix, rows[0], column),
        load(matrix, rows[1], column),
        load(matrix, rows[2], column),
        load(matrix, rows[3], column),
        load(matrix, rows[4], column),
        load(matrix, rows[5], column),
    )


@inlined
def _add_times(totals: _Six, factors: _Six, vector: Lanes) -> _Six:
    return (
        totals[0] + factors[0] * vector,
        totals[1] + factors[1] * vector,
        totals[2] + factors[2] * vector,
        totals[3] + factors[3] * vector,
        totals[4] + factors[4] * vector,
        totals[5] + factors[5] * vector,
    )


@inlined
def _dot_products(words: Matrix, row: int, contexts: Matrix, targets: _Six) -> Lanes:
    totals = _six_zeros()
    for column in range(0, words.shape[1], LANES):
        totals = _add_times(totals, _load_six(contexts, targets, column), load(words, row, column))
    return lanes.sums(totals)


@inlined
def _errors(dots: Lanes) -> Lanes:
    """Return each target's label less the sigmoid of its dot product."""
    # The [7/6] Padé approximant is quicker than a table. It passes 1 just beyond this limit.
    x = lanes.clip(dots, 9.9)
    square = x * x
    odd = ((square + 1512) * square + 277_200) * square + 8_648_640
    even = ((112 * square + 50_400) * square + 3_991_680) * square + 34_594_560
    labels = pack((1, 0, 0, 0, 0, 0))
    return labels - 0.5 - x * odd / even


@inlined
def _move(
    words: Matrix,
    neighbours: NDArray[np.uint32],
    n_neighbours: int,
    contexts: Matrix,
    targets: _Six,
    gradients: Matrix,
    column: int,
) -> None:
    """Move the neighbours and the targets along their gradients, in the lanes at this column."""
    c = _load_six(contexts, targets, column)
    changes = _six_zeros()
    for i in range(n_neighbours):
        g = _first_six(gradients[i])
        word = load(words, neighbours[i], column)
        changes = _add_times(changes, g, word)
        # In two halves, which the processor can work on at once.
        half = word + g[0] * c[0] + g[1] * c[1] + g[2] * c[2]
        store(words, neighbours[i], column, half + (g[3] * c[3] + g[4] * c[4] + g[5] * c[5]))
    # Each is loaded again, so that a negative that was drawn twice gets both changes.
    for place in range(len(targets)):
        row = targets[place]
        store(contexts, row, column, load(contexts, row, column) + changes[place])


_MATRIX = numba.float32[:, ::1]


@compiled(
    _MATRIX,
    _MATRIX,
    numba.int32[::1],
    STEPS,
    numba.float32,
    numba.float32,
    numba.uint32[::1],
    _MATRIX,
)
def _learn(
    words: Matrix,
    contexts: Matrix,
    rows: Ids,
    steps: Steps,
    alpha: float,
    centre_weight: float,
    neighbours: NDArray[np.uint32],
    gradients: Matrix,
) -> None:
    for number in range(len(steps)):
        step = steps[number]
        targets, n_neighbours = _first_six(step["targets"]), step["n_neighbours"]

        for i in range(n_neighbours):
            position = step["first"] + i
            neighbours[i] = rows[position + (position >= step["centre"])]
            store(gradients, i, 0, _dot_products(words, neighbours[i], contexts, targets))

        rates = alpha * _weights(targets, centre_weight)
        for i in range(n_neighbours):
            store(gradients, i, 0, rates * _errors(load(gradients, i, 0)))

        coming_targets = _first_six(steps[min(number + _STEPS_AHEAD, len(steps) - 1)]["targets"])
        coming_word = rows[min(step["centre"] + _POSITIONS_AHEAD, len(rows) - 1)]
        for column in range(0, words.shape[1], LANES):
            # Spread over the columns, since all at once would stall the loads that are needed now.
            prefetch(words, coming_word, column)
            for place in range(len(coming_targets)):
                prefetch(contexts, coming_targets[place], column)
            _move(words, neighbours, n_neighbours, contexts, targets, gradients, column)
