"""Word similarity: a model's cosines against human ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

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
    # One for each pair of the set, or None where a word is missing.
    cosines: list[float | None]


def score(embedding: Embedding, items: Sequence[Item], forms: Mapping[str, str]) -> SimilarityScore:
    """Score the pairs whose words the model knows, and count the others."""
    row = embedding.rows(forms)
    is_known = [item.word in row and item.other_word in row for item in items]
    known = list(compress(items, is_known))
    left = embedding.vectors[[row[item.word] for item in known]]
    right = embedding.vectors[[row[str(item.other_word)] for item in known]]
    cosines = statistics.cosines(left, right)
    gold = np.array([item.gold for item in known])
    found = iter(cosines.tolist())
    return SimilarityScore(
        statistics.pearson(cosines, gold),
        statistics.spearman(cosines, gold),
        100 * (len(items) - len(known)) / len(items),
        len(known),
        [next(found) if one else None for one in is_known],
    )
