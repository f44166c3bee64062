"""Word similarity: the correlation of a model's cosines with human ratings."""

from collections.abc import Mapping

import numpy as np

from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.tasks.loop import Row, ScoreTable, TableRows, Task
from canen_db.evaluate.tasks.request import IdenticalModels, ScoringRequest
from canen_db.evaluate.testsets import Testset
from canen_db.models.vectors import Embedding, read_embeddings
from canen_db.stats import correlation, vectors
from canen_db.store.database import Connection

SCORES = ScoreTable("similarity_scores", key="model_id, testset, testset_stamp, lookup")

# Finding a model costs as much as scoring a small model, so several are read at a time.
_MODELS_PER_UNIT = 8


class SimilarityTask(Task[list[IdenticalModels]]):
    label = "Word similarity"

    def __init__(self, con: Connection, request: ScoringRequest) -> None:
        self._testsets = request.testsets(con, "similarity")
        self._lookup = Lookup(self._testsets, request.as_typed)
        stored = SCORES.stored_keys(con)
        keys = [(testset.name, testset.stamp, self._lookup.name) for testset in self._testsets]
        models = [
            (profile, model_ids)
            for profile, model_ids in request.models(con, with_controls=True)
            if any((model_id, *key) not in stored for model_id in model_ids for key in keys)
        ]
        starts = range(0, len(models), _MODELS_PER_UNIT)
        self.pending = [models[start : start + _MODELS_PER_UNIT] for start in starts]

    def read(self, con: Connection, unit: list[IdenticalModels]) -> dict[int, Embedding]:
        forms = {form for profile, _ in unit for form in self._lookup.forms(profile).values()}
        return read_embeddings(con, [model_ids[0] for _, model_ids in unit], list(forms))

    def score(self, unit: list[IdenticalModels], embeddings: dict[int, Embedding]) -> TableRows:
        for profile, model_ids in unit:
            for testset in self._testsets:
                row = _score(embeddings[model_ids[0]], testset, self._lookup.forms(profile))
                for model_id in model_ids:
                    yield SCORES, row | {"model_id": model_id, "lookup": self._lookup.name}


def _score(embedding: Embedding, testset: Testset, forms: Mapping[str, str]) -> Row:
    """Score the pairs whose words the model knows, and count the other pairs."""
    words, pairs, ratings = testset.rated_pairs
    rows = np.array([embedding.index.get(forms.get(word, ""), -1) for word in words])[pairs]
    is_known = np.all(rows >= 0, axis=1)
    cosines = vectors.cosines(*embedding.vectors[rows[is_known].T])
    all_cosines = np.full(len(pairs), None)
    all_cosines[is_known] = cosines
    return testset.key | {
        "pearson": correlation.pearson(cosines, ratings[is_known]),
        "spearman": correlation.spearman(cosines, ratings[is_known]),
        "oov_pct": 100 * (len(pairs) - len(cosines)) / len(pairs),
        "n_pairs": len(cosines),
        "cosines": all_cosines.tolist(),
    }
