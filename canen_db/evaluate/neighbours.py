"""How far a word's nearest neighbours differ in two models, after Gonen et al. (2020).

It compares lists of words, so the models need no alignment.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from canen_db.train.models import Embedding

# Neighbours are sought among the commonest words that both models know, and are this share of them.
MOST_CANDIDATES = 5_000
SHARE_NEAREST = 0.1

_WORDS_AT_ONCE = 500


def distances(a: Embedding, b: Embedding, forms: Mapping[str, str]) -> dict[str, float]:
    """Return the share of each word's neighbours in one model that are none in the other."""
    in_b = b.index
    shared = [(max(row, in_b[word]), word) for row, word in enumerate(a.words) if word in in_b]
    candidates = [word for _, word in sorted(shared)[:MOST_CANDIDATES]]
    k = max(int(len(candidates) * SHARE_NEAREST), 1)
    asked = [word for word, form in forms.items() if form in a.index and form in in_b]
    first, second = _Search(a, candidates), _Search(b, candidates)
    found: list[float] = []
    for start in range(0, len(asked), _WORDS_AT_ONCE):
        words = [forms[word] for word in asked[start : start + _WORDS_AT_ONCE]]
        in_both = first.nearest(words, k) & second.nearest(words, k)
        found += (1 - in_both.sum(axis=1) / k).tolist()
    return dict(zip(asked, found, strict=True))


class _Search:
    def __init__(self, model: Embedding, candidates: Sequence[str]) -> None:
        self._model = model
        self._rows = np.array([model.index[word] for word in candidates], dtype=np.int64)
        vectors = model.vectors[self._rows]
        self._units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def nearest(self, words: Sequence[str], k: int) -> NDArray[np.bool_]:
        """Return a row for each word, true for its k nearest candidates other than itself."""
        rows = np.array([self._model.index[word] for word in words])
        nearness = self._model.vectors[rows] @ self._units.T
        nearness[rows[:, None] == self._rows] = -np.inf
        is_near = np.zeros(nearness.shape, dtype=bool)
        np.put_along_axis(is_near, np.argpartition(-nearness, k - 1)[:, :k], True, axis=1)
        return is_near
