"""Filling similarity_scores."""

from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.scope import Scope
from canen_db.evaluate.similarity import Ratings, SimilarityScore
from canen_db.evaluate.spells import work_through
from canen_db.store.database import Connection, Database, insert_rows
from canen_db.train.models import read_embeddings

# A query costs as much as scoring a small model, so models are read several at a time.
_MODELS_AT_ONCE = 8

# A profile, and the ids of some of its models.
_Batch = tuple[str, list[int]]
# A score by its model's id and its set's name and stamp.
_Scores = dict[tuple[int, str, str], SimilarityScore]


def score_all(db: Database, scope: Scope) -> None:
    """Score each current model on each similarity set that it has no score for."""
    with db.read() as con:
        sets = scope.sets(con, "similarity")
        lookup = Lookup(sets, scope.as_typed)
        scored = _scored(con, lookup)
        current = (
            "select profile, list(model_id) from models where is_current group by 1 order by 1"
        )
        models = con.sql(current).fetchall()
    ratings = {(one.name, one.stamp): Ratings(one.items) for one in sets}
    batches: list[_Batch] = []
    for profile, ids in models:
        waiting = [
            model_id
            for model_id in sorted(ids)
            if scope.covers([model_id]) and any((model_id, *key) not in scored for key in ratings)
        ]
        starts = range(0, len(waiting), _MODELS_AT_ONCE)
        batches += [(profile, waiting[start : start + _MODELS_AT_ONCE]) for start in starts]

    def compute(con: Connection, batch: _Batch) -> _Scores:
        forms = lookup.forms(batch[0])
        return {
            (model_id, *key): one.score(embedding, forms)
            for model_id, embedding in read_embeddings(con, batch[1], forms.values()).items()
            for key, one in ratings.items()
        }

    def store(con: Connection, done: list[tuple[_Batch, _Scores]]) -> None:
        scored = _scored(con, lookup)
        rows = [
            {"model_id": model_id, "testset": name, "testset_stamp": stamp, "lookup": lookup.name}
            | vars(score)
            for _, scores in done
            for (model_id, name, stamp), score in scores.items()
            if (model_id, name, stamp) not in scored
        ]
        insert_rows(con, "similarity_scores", rows)

    work_through(db, "Word similarity", batches, compute, store)


def _scored(con: Connection, lookup: Lookup) -> set[tuple[int, str, str]]:
    rows = con.execute(
        "select model_id, testset, testset_stamp from internal.similarity_scores where lookup = ?",
        [lookup.name],
    )
    return set(rows.fetchall())
