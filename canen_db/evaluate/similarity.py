"""Word similarity: a model's cosines against human ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from canen_db.evaluate import statistics
from canen_db.evaluate.testset_files import Item
from canen_db.train.models import Embedding


@dataclass(frozen=True)
class SimilarityScore:
    pearson: float | None
    spearman: float | None
    oov_pct: float
    n_pairs: int


def score(embedding: Embedding, items: Sequence[Item], forms: Mapping[str, str]) -> SimilarityScore:
    """Score the pairs whose words the model knows, and count the others."""
    row = embedding.rows(forms)
    known = [item for item in items if item.word in row and item.other_word in row]
    left = embedding.vectors[[row[item.word] for item in known]]
    right = embedding.vectors[[row[str(item.other_word)] for item in known]]
    cosines = statistics.cosines(left, right)
    gold = np.array([item.gold for item in known])
    return SimilarityScore(
        statistics.pearson(cosines, gold),
        statistics.spearman(cosines, gold),
        100 * (len(items) - len(known)) / len(items),
        len(known),
    )
