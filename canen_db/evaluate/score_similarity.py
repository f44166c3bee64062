"""Filling similarity_scores."""

from dataclasses import asdict

from canen_db.evaluate import similarity, testsets
from canen_db.evaluate.lookup import Lookup
from canen_db.store.database import Connection, Database, insert_row
from canen_db.train.models import read_embedding


def score_all(db: Database, as_typed: bool) -> None:
    """Score each current model on each similarity set that it has no score for."""
    with db.read() as con:
        sets = {(one.name, one.stamp): one for one in testsets.stored(con, "similarity")}
        lookup = Lookup(sets.values(), as_typed)
        models = con.sql("select model_id, profile from models where is_current").fetchall()
        waiting = [model for model in models if sets.keys() - _scored(con, model[0], lookup)]
    with db.reporter.bar("Word similarity", len(waiting)) as advance:
        for model_id, profile in waiting:
            with db.read() as con:
                embedding = read_embedding(con, model_id)
            forms = lookup.forms(profile)
            scores = {
                key: similarity.score(embedding, one.items, forms) for key, one in sets.items()
            }
            with db.write() as con:
                for name, stamp in sorted(scores.keys() - _scored(con, model_id, lookup)):
                    insert_row(
                        con,
                        "similarity_scores",
                        model_id=model_id,
                        testset=name,
                        testset_stamp=stamp,
                        lookup=lookup.name,
                        **asdict(scores[name, stamp]),
                    )
            advance(1)


def _scored(con: Connection, model_id: int, lookup: Lookup) -> set[tuple[str, str]]:
    rows = con.execute(
        "select testset, testset_stamp from internal.similarity_scores "
        "where model_id = ? and lookup = ?",
        [model_id, lookup.name],
    )
    return set(rows.fetchall())
