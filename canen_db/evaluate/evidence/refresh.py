"""Computing the tables of evidence from the stored scores.

A new filter changes the common pairs, the pooled variance and every verdict's threshold, so the
tables are always computed in full.
"""

from typing import Any

from canen_db import __version__
from canen_db.base.digests import stamp
from canen_db.evaluate.change import scores
from canen_db.evaluate.evidence import (
    change_effects,
    change_over_seeds,
    cohorts,
    common_scores,
    similarity_effects,
    stored,
)
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.similarity_sets import SimilaritySets
from canen_db.store.database import Connection
from canen_db.store.rows import records, value


def is_due(con: Connection) -> bool:
    return _stored_stamp(con) != _stamp(_inputs(con))


def refresh(con: Connection) -> None:
    inputs = _inputs(con)
    if _stored_stamp(con) == _stamp(inputs):
        return
    rows, cosines, distances = EvidenceRows(), stored.cosines(con), stored.StoredDistances(con)
    for cohort in cohorts.read(con, inputs):
        if cohort.task == "change":
            for testset in cohort.testsets:
                change_over_seeds.add(rows, cohort, testset, distances)
                change_effects.add(rows, cohort, testset, distances)
        else:
            # Real and synthetic sets are never averaged together.
            for testsets in cohorts.grouped(cohort.testsets, lambda s: s.is_synthetic).values():
                sets = SimilaritySets(testsets, cohort.lookup, cosines)
                common_scores.add(rows, cohort, sets)
                similarity_effects.add(rows, cohort, sets)
    rows.replace_stored(con)
    con.execute("update internal.canen_db set evidence_stamp = ?", [_stamp(inputs)])


def _inputs(con: Connection) -> list[dict[str, Any]]:
    return records(con, "from internal.evidence_inputs order by scores_stamp")


def _stamp(inputs: list[dict[str, Any]]) -> str:
    cohort_stamps = (stamp(row["scores_stamp"], *row["stamps"]) for row in inputs)
    return stamp(__version__, str(scores.REVISION), *cohort_stamps)


def _stored_stamp(con: Connection) -> object:
    return value(con, "select evidence_stamp from internal.canen_db")
