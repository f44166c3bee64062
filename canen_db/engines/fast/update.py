"""The inner loop: applying steps of skip-gram with negative sampling.

Let w[i] be neighbour i's word vector and c[j] target j's context vector. The centre word has label
1 and the negatives have label 0. One step is

    g[i, j] = alpha * weight[j] * (label[j] - sigmoid(w[i] . c[j]))
    w[i] += sum over j of g[i, j] * c[j]
    c[j] += sum over i of g[i, j] * w[i]

It takes two passes over the rows: one for all the dot products, and one for all the updates.

gensim skips a pair if |w . c| >= 6, even if the prediction is wrong, so the pair can stay wrong.
Shared negatives make such pairs more likely, so this engine does not skip them.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Matrix
from canen_db.engines.fast import simd
from canen_db.engines.fast.compiling import compiled, inlined
from canen_db.engines.fast.simd import LANES, SimdVector, load, pack, prefetch, store
from canen_db.engines.fast.steps import IDS, MAX_NEIGHBOURS, STEPS, Steps
from canen_db.spool.reader import Ids

# Prefetch distances: in steps for context vectors, and in token positions for word vectors.
_STEPS_AHEAD = 2
_POSITIONS_AHEAD = 12

# One value for each target. Unlike an array, a tuple stays in registers.
_Six = tuple[SimdVector, SimdVector, SimdVector, SimdVector, SimdVector, SimdVector]


def learn(
    words: Matrix, contexts: Matrix, rows: Ids, steps: Steps, alpha: float, centre_weight: float
) -> None:
    """Apply the steps at the learning rate alpha. The matrices must come from `simd.zeros`.

    `rows` gives each position's row in `words`, and the steps' targets are rows of `contexts`. The
    two are independent, so `words` may stack one matrix per group, all sharing `contexts`.
    """
    neighbours, gradients = np.empty(MAX_NEIGHBOURS, np.uint32), simd.zeros(MAX_NEIGHBOURS, LANES)
    _learn(words, contexts, rows, steps, alpha, centre_weight, neighbours, gradients)


@inlined
def _first_six(values: NDArray[np.number]) -> _Six:
    return values[0], values[1], values[2], values[3], values[4], values[5]


@inlined
def _six_zeros() -> _Six:
    zero = pack((0,))
    return zero, zero, zero, zero, zero, zero


@inlined
def _weights(t: _Six, centre_weight: float) -> SimdVector:
    """Return each target's weight. As in gensim, a negative equal to the centre word is ignored."""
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
def _multiply_add(totals: _Six, factors: _Six, vector: SimdVector) -> _Six:
    return (
        totals[0] + factors[0] * vector,
        totals[1] + factors[1] * vector,
        totals[2] + factors[2] * vector,
        totals[3] + factors[3] * vector,
        totals[4] + factors[4] * vector,
        totals[5] + factors[5] * vector,
    )


@inlined
def _dot_products(words: Matrix, row: int, contexts: Matrix, targets: _Six) -> SimdVector:
    totals = _six_zeros()
    for column in range(0, words.shape[1], LANES):
        totals = _multiply_add(
            totals, _load_six(contexts, targets, column), load(words, row, column)
        )
    return simd.horizontal_sums(totals)


@inlined
def _errors(dots: SimdVector) -> SimdVector:
    """Return label - sigmoid(x) for each target's dot product x."""
    # sigmoid(x) = 1/2 + tanh(x/2) / 2, with the [7/6] Padé approximant of tanh, which is faster
    # than a lookup table. The approximation exceeds 1 just above x = 9.9, so x is clipped.
    x = simd.clip(dots, 9.9)
    square = x * x
    numerator = ((square + 1512) * square + 277_200) * square + 8_648_640
    denominator = ((112 * square + 50_400) * square + 3_991_680) * square + 34_594_560
    labels = pack((1, 0, 0, 0, 0, 0))
    return labels - 0.5 - x * numerator / denominator


@inlined
def _update_columns(
    words: Matrix,
    neighbours: NDArray[np.uint32],
    n_neighbours: int,
    contexts: Matrix,
    targets: _Six,
    gradients: Matrix,
    column: int,
) -> None:
    """Update the neighbours' and the targets' vectors in the LANES columns from `column`."""
    c = _load_six(contexts, targets, column)
    changes = _six_zeros()
    for i in range(n_neighbours):
        g = _first_six(gradients[i])
        word = load(words, neighbours[i], column)
        changes = _multiply_add(changes, g, word)
        # Two independent partial sums, which the processor can compute in parallel.
        half = word + g[0] * c[0] + g[1] * c[1] + g[2] * c[2]
        store(words, neighbours[i], column, half + (g[3] * c[3] + g[4] * c[4] + g[5] * c[5]))
    # Reload each row, so that a negative that was drawn twice gets both updates.
    for slot in range(len(targets)):
        row = targets[slot]
        store(contexts, row, column, load(contexts, row, column) + changes[slot])


_MATRIX = numba.float32[:, ::1]


@compiled(_MATRIX, _MATRIX, IDS, STEPS, numba.float32, numba.float32, numba.uint32[::1], _MATRIX)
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

        later_targets = _first_six(steps[min(number + _STEPS_AHEAD, len(steps) - 1)]["targets"])
        later_word = rows[min(step["centre"] + _POSITIONS_AHEAD, len(rows) - 1)]
        for column in range(0, words.shape[1], LANES):
            # Prefetching whole rows at once would stall the current loads, so do a part at a time.
            prefetch(words, later_word, column)
            for slot in range(len(later_targets)):
                prefetch(contexts, later_targets[slot], column)
            _update_columns(words, neighbours, n_neighbours, contexts, targets, gradients, column)
