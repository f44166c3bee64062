"""Word similarity: a model's cosines against human ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from canen_db.evaluate.testset_files import Item
from canen_db.models.vectors import Embedding
from canen_db.stats import correlation, vectors


@dataclass(frozen=True)
class SimilarityScore:
    pearson: float | None
    spearman: float | None
    oov_pct: float
    n_pairs: int
    # One for each pair of the set, or None where a word is missing.
    cosines: list[float | None]


class Ratings:
    """A set's pairs, arranged to score many models."""

    def __init__(self, items: Sequence[Item]) -> None:
        pairs = [(item.word, str(item.other_word)) for item in items]
        words, places = np.unique(pairs, return_inverse=True)
        self._words, self._pairs = words.tolist(), places.reshape(-1, 2)
        self._gold = np.array([item.gold for item in items])

    def score(self, embedding: Embedding, forms: Mapping[str, str]) -> SimilarityScore:
        """Score the pairs whose words the model knows, and count the others."""
        row_of = embedding.index
        rows = np.array([row_of.get(forms.get(word, ""), -1) for word in self._words])[self._pairs]
        is_known = np.all(rows >= 0, axis=1)
        left, right = embedding.vectors[rows[is_known].T]
        cosines, gold = vectors.cosines(left, right), self._gold[is_known]
        every = np.full(len(rows), None)
        every[is_known] = cosines
        return SimilarityScore(
            correlation.pearson(cosines, gold),
            correlation.spearman(cosines, gold),
            100 * (len(rows) - len(gold)) / len(rows),
            len(gold),
            every.tolist(),
        )
