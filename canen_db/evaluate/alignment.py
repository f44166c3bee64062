"""The distance between a word's vectors in two models that were trained apart."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from canen_db.evaluate.statistics import Floats, cosines, unit_rows
from canen_db.train.models import Embedding


@dataclass(frozen=True)
class Distances:
    by_word: dict[str, float]
    # The number of words on which the models were aligned.
    n_shared: int


def centred(vectors: NDArray[np.floating]) -> Floats:
    """Scale rows to unit length, then subtract their mean."""
    rows = unit_rows(vectors)
    rows -= rows.mean(axis=0)
    return rows


def rotation(source: Floats, target: Floats) -> Floats:
    """Return the orthogonal map that brings source's rows closest to target's."""
    from scipy.linalg import orthogonal_procrustes

    return np.asarray(orthogonal_procrustes(source, target)[0])


def distances(a: Embedding, b: Embedding, forms: Mapping[str, str]) -> Distances:
    """Return the cosine distance of each word whose form both models know, after aligning them."""
    shared = [word for word in a.words if word in b.index]
    if not shared:
        return Distances({}, 0)
    in_a, in_b = centred(a.vectors), centred(b.vectors)
    turn = rotation(
        in_a[[a.index[word] for word in shared]], in_b[[b.index[word] for word in shared]]
    )
    row_a, row_b = a.rows(forms), b.rows(forms)
    words = [word for word in row_a if word in row_b]
    alike = cosines(
        in_a[[row_a[word] for word in words]] @ turn, in_b[[row_b[word] for word in words]]
    )
    return Distances(dict(zip(words, (1 - alike).tolist(), strict=True)), len(shared))
