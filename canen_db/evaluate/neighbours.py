"""How far a word's nearest neighbours differ in two models, after Gonen et al. (2020).

It compares lists of words, so the models need no alignment.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from canen_db.models.vectors import Embedding

# Neighbours are sought among the commonest words that both models know, and are this share of them.
MOST_CANDIDATES = 5_000
SHARE_NEAREST = 0.1

_WORDS_AT_ONCE = 500


def distances(a: Embedding, b: Embedding, forms: Mapping[str, str]) -> dict[str, float]:
    """Return the share of each word's neighbours in one model that are none in the other."""
    shared = a.rows_shared_with(b)
    candidates = shared[:, np.argsort(shared.max(axis=0), kind="stable")[:MOST_CANDIDATES]]
    k = max(int(candidates.shape[1] * SHARE_NEAREST), 1)
    asked = [word for word, form in forms.items() if form in a.index and form in b.index]
    found: list[float] = []
    for start in range(0, len(asked), _WORDS_AT_ONCE):
        words = [forms[word] for word in asked[start : start + _WORDS_AT_ONCE]]
        first, second = _nearest(a, words, candidates[0], k), _nearest(b, words, candidates[1], k)
        most = np.maximum(first.sum(axis=1), second.sum(axis=1))
        found += (1 - np.sum(first & second, axis=1) / most).tolist()
    return dict(zip(asked, found, strict=True))


def _nearest(
    model: Embedding, words: Sequence[str], candidates: NDArray[np.int64], k: int
) -> NDArray[np.bool_]:
    """Return a row for each word, true for its k nearest candidates and any that tie with them."""
    rows = np.array([model.index[word] for word in words])
    nearness = model.vectors[rows] @ model.vectors[candidates].T
    nearness /= model.lengths[candidates].astype(np.float32)
    nearness[rows[:, None] == candidates] = -np.inf
    return np.asarray(nearness >= np.partition(nearness, -k)[:, [-k]])
