"""Scoring each discovery's ranking on the change sets, as the metric `discovery`."""

import numpy as np

from canen_db.evaluate import change, testsets
from canen_db.evaluate.lookup import Lookup
from canen_db.store.database import Connection
from canen_db.store.rows import insert_rows
from canen_db.store.sql_files import query
from canen_db.text.profiles import revision_of


def is_due(con: Connection, lookup: str) -> bool:
    return bool(_unscored(con, lookup))


def _unscored(con: Connection, lookup: str) -> list[tuple[int, str, str]]:
    """Return each missing score that can be computed: a discovery's id and profile, and a set."""
    rows = con.execute(query("evaluate/unscored_discoveries"), [lookup]).fetchall()
    return [
        (discovery_id, profile, testset)
        for discovery_id, profile, revision, testset in rows
        if revision == revision_of(profile)
    ]


def score_all(con: Connection, as_typed: bool) -> None:
    sets = {one.name: one for one in testsets.stored(con, "change")}
    lookup, rows = Lookup(sets.values(), as_typed), []
    for discovery_id, profile, name in _unscored(con, lookup.name):
        ranked = "select word, score from internal.discovered_words where discovery_id = ?"
        scores = dict(con.execute(ranked, [discovery_id]).fetchall())
        testset, forms = sets[name], lookup.forms(profile)
        gold = {item.word: item.gold for item in testset.items}
        words = sorted(word for word in gold if forms.get(word) in scores)
        values = np.array([scores[forms[word]] for word in words])
        answers = np.array([gold[word] for word in words])
        about = {
            "discovery_id": discovery_id,
            "testset": name,
            "testset_stamp": testset.stamp,
            "lookup": lookup.name,
            "n_words": len(words),
            "n_missing": len(gold) - len(words),
        }
        rows.append(about | change.score_one("discovery", values, answers, testset.is_graded).row())
    insert_rows(con, "discovery_scores", rows)
