"""What is read off word vectors: distances between groups, neighbours, and weighted contexts."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats, Matrix, Positions
from canen_db.evaluate.measures import focus_metrics
from canen_db.stats.vectors import centred, cosines, unit

N_NEIGHBOURS = 8

# A context word of this relative frequency counts half as much as a rare one.
_HALF_WEIGHT = 0.001
_COSINES_AT_ONCE = 4_000_000


def for_contexts(vectors: Matrix, frequencies: Floats) -> Matrix:
    """Return vectors whose mean is that of a context, in which common words count for little."""
    weights = _HALF_WEIGHT / (_HALF_WEIGHT + frequencies)
    return centred(vectors) * weights[:, None].astype(np.float32)


def gaps(by_group: Sequence[Matrix], rows: Positions, focus: int) -> Floats:
    """Return diff for the words in these rows, or avg if there are two groups."""
    spaces = {str(group): centred(vectors[rows]) for group, vectors in enumerate(by_group)}
    distances = {(a, b): 1 - cosines(spaces[a], spaces[b]) for a, b in combinations(spaces, 2)}
    metrics = focus_metrics(distances, str(focus))
    return metrics.get("diff", metrics["avg"])


def nearest(
    vectors: Matrix, words: Sequence[str], rows: Positions, is_allowed: NDArray[np.bool_]
) -> list[list[str]]:
    """Return the nearest allowed words to each of those in `rows`, nearest first."""
    allowed = np.flatnonzero(is_allowed)
    candidates, k = unit(vectors[allowed]).T, min(N_NEIGHBOURS + 1, len(allowed))
    found = []
    for some in np.array_split(rows, 1 + len(rows) * len(allowed) // _COSINES_AT_ONCE):
        farness = -vectors[some] @ candidates
        best = np.argpartition(farness, k - 1)[:, :k]
        best = np.take_along_axis(best, np.argsort(np.take_along_axis(farness, best, 1)), 1)
        for row, near in zip(some.tolist(), allowed[best].tolist(), strict=True):
            found.append([words[other] for other in near if other != row][:N_NEIGHBOURS])
    return found
