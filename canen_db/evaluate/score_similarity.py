"""Filling similarity_scores."""

import polars as pl

from canen_db.evaluate import similarity
from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.scope import Scope
from canen_db.evaluate.similarity import SimilarityScore
from canen_db.evaluate.spells import work_through
from canen_db.store.database import Connection, Database, insert_frame
from canen_db.train.models import read_embedding

# A model's id and profile.
_Model = tuple[int, str]
# A model's score on each test set, by the set's name and stamp.
_Scores = dict[tuple[str, str], SimilarityScore]


def score_all(db: Database, scope: Scope) -> None:
    """Score each current model on each similarity set that it has no score for."""
    with db.read() as con:
        sets = {(one.name, one.stamp): one for one in scope.sets(con, "similarity")}
        lookup = Lookup(sets.values(), scope.as_typed)
        scored = _scored(con, lookup)
        models = con.sql("select model_id, profile from models where is_current order by 1")
        waiting = [
            (model_id, profile)
            for model_id, profile in models.fetchall()
            if scope.covers([model_id]) and any((model_id, *key) not in scored for key in sets)
        ]

    def compute(con: Connection, model: _Model) -> _Scores:
        forms = lookup.forms(model[1])
        embedding = read_embedding(con, model[0], only=forms.values())
        return {key: similarity.score(embedding, one.items, forms) for key, one in sets.items()}

    def store(con: Connection, done: list[tuple[_Model, _Scores]]) -> None:
        scored = _scored(con, lookup)
        rows = [
            {"model_id": model_id, "testset": name, "testset_stamp": stamp, "lookup": lookup.name}
            | vars(score)
            for (model_id, _), scores in done
            for (name, stamp), score in scores.items()
            if (model_id, name, stamp) not in scored
        ]
        if rows:
            frame = pl.DataFrame(
                rows, con.sql("from internal.similarity_scores limit 0").pl().schema
            )
            insert_frame(con, "similarity_scores", frame.to_arrow())

    work_through(db, "Word similarity", waiting, compute, store)


def _scored(con: Connection, lookup: Lookup) -> set[tuple[int, str, str]]:
    rows = con.execute(
        "select model_id, testset, testset_stamp from internal.similarity_scores where lookup = ?",
        [lookup.name],
    )
    return set(rows.fetchall())
