"""Filling classification_scores and their baselines."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import loky
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from canen_db.evaluate import testsets
from canen_db.evaluate.classification import learning, pooling
from canen_db.evaluate.classification.labelled import Labelled
from canen_db.models.vectors import read_embeddings, read_phrases
from canen_db.store.database import Connection, Database
from canen_db.store.rows import insert_rows, value
from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import Tokens, tokenise

Row = dict[str, Any]
# A test set's name and stamp, a profile, a content, and the id of a model of it.
Due = tuple[str, str, str, str, int]


def score_all(db: Database, due: Sequence[Due]) -> None:
    """Learning takes seconds, so the file is held only to read a model and to store its scores."""
    with db.read() as con:
        sets = {(one.name, one.stamp): one for one in testsets.stored_labelled(con)}
    waiting = defaultdict(list)
    for name, stamp, profile, content, model_id in due:
        if (name, stamp) in sets:
            waiting[sets[name, stamp], profile, content].append(model_id)

    @cache
    def tokens_of(labelled: Labelled, profile: str) -> Tokens:
        tokens = tokenise(labelled.texts["text"], get_profile(profile))
        _store_baselines(db, labelled, profile, tokens)
        return tokens

    with (
        db.console.bar("Classification", len(waiting)) as advance,
        # With one thread to each product, its sums do not depend on the number of cores.
        threadpool_limits(1),
        # A C at which the solver stops early is judged by what it gives, like any other.
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        for (labelled, profile, _), model_ids in waiting.items():
            rows = _score(db, labelled, tokens_of(labelled, profile), model_ids[0])
            for model_id in model_ids:
                _store(db, "classification_scores", labelled, {"model_id": model_id}, rows)
            advance(1)


def _score(db: Database, labelled: Labelled, tokens: Tokens, model_id: int) -> list[Row]:
    with db.read() as con:
        embedding, phrases = read_embeddings(con, [model_id])[model_id], read_phrases(con, model_id)
    known = pooling.known_words(tokens, embedding.index, phrases)
    n_known = np.array([len(rows) for rows in known.rows])[labelled.tested]
    n_missing = np.array(known.n_missing)[labelled.tested].sum()
    coverage = {
        "n_unknown": int(np.sum(n_known == 0)),
        "oov_pct": float(100 * n_missing / max(n_missing + n_known.sum(), 1)),
    }
    features = pooling.pooled(known, embedding.vectors)
    # The solvers let other threads run. The widest features go first.
    pool = ThreadPoolExecutor(min(loky.cpu_count(), len(features)))
    try:
        scores = {
            name: pool.submit(learning.classify, features[name], labelled, labelled.classifier)
            for name in reversed(features)
        }
        return [{"pooling": name, **vars(scores[name].result()), **coverage} for name in features]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _store_baselines(db: Database, labelled: Labelled, profile: str, tokens: Tokens) -> None:
    owner = {"profile": profile, "profile_revision": get_profile(profile).revision}
    with db.read() as con:
        if _has(con, "classification_baselines", _key(labelled, owner)):
            return
    scores = {
        "majority": learning.majority(labelled),
        "bag_of_words": learning.classify(pooling.bag_of_words(tokens), labelled, "liblinear"),
    }
    rows = [{"baseline": name, **vars(score)} for name, score in scores.items()]
    _store(db, "classification_baselines", labelled, owner, rows)


def _key(labelled: Labelled, owner: Row) -> Row:
    return {"testset": labelled.name, "testset_stamp": labelled.stamp, **owner}


def _has(con: Connection, table: str, key: Row) -> bool:
    same = " and ".join(f"{name} = ?" for name in key)
    return bool(value(con, f"select count(*) from internal.{table} where {same}", [*key.values()]))


def _store(db: Database, table: str, labelled: Labelled, owner: Row, rows: list[Row]) -> None:
    key = _key(labelled, owner)
    with db.write() as con:
        # Otherwise another program has stored them meanwhile.
        if not _has(con, table, key):
            insert_rows(con, table, [row | key for row in rows])
