"""Filling similarity_scores."""

from canen_db.evaluate.batched_commits import work_through
from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.scope import ScoringRequest
from canen_db.evaluate.similarity import Ratings, SimilarityScore
from canen_db.models.vectors import read_embeddings
from canen_db.store.database import Connection, Database
from canen_db.store.rows import insert_rows

# Finding a model costs as much as scoring a small one, so several are found at a time.
_MODELS_AT_ONCE = 8

# A profile, and the ids of some of its models, with those that share their vectors together.
_Batch = tuple[str, list[list[int]]]
# A score by its model's id and its set's name and stamp.
_Scores = dict[tuple[int, str, str], SimilarityScore]


def score_all(db: Database, scope: ScoringRequest) -> None:
    """Score each current model on each similarity set that it has no score for."""
    with db.read() as con:
        sets = scope.sets(con, "similarity")
        lookup = Lookup(sets, scope.as_typed)
        scored = _scored(con, lookup)
        models = con.sql(
            "select profile, content, model_id from models where is_current"
        ).fetchall()
    ratings = {(one.name, one.stamp): Ratings(one.items) for one in sets}
    waiting: dict[str, dict[str, list[int]]] = {}
    for profile, content, model_id in sorted(models, key=lambda row: row[2]):
        if scope.covers([model_id]) and any((model_id, *key) not in scored for key in ratings):
            waiting.setdefault(profile, {}).setdefault(content, []).append(model_id)
    batches = [
        (profile, list(by_content.values())[start : start + _MODELS_AT_ONCE])
        for profile, by_content in waiting.items()
        for start in range(0, len(by_content), _MODELS_AT_ONCE)
    ]

    def compute(con: Connection, batch: _Batch) -> _Scores:
        forms = lookup.forms(batch[0])
        scores: _Scores = {}
        embeddings = read_embeddings(con, [ids[0] for ids in batch[1]], forms.values())
        for ids in batch[1]:
            for key, one in ratings.items():
                score = one.score(embeddings[ids[0]], forms)
                scores |= {(model_id, *key): score for model_id in ids}
        return scores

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
