"""Drawing the tables of evidence again from the stored scores.

One more filter changes the common pairs, the pooled spread and every verdict's threshold, so the
tables are always made whole.
"""

from canen_db import __version__
from canen_db.base.digests import stamp
from canen_db.evaluate.evidence import (
    change_effects,
    change_over_seeds,
    common_scores,
    similarity_effects,
    stored,
)
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.similarity_sets import SimilaritySets
from canen_db.store.database import Connection
from canen_db.store.rows import value
from canen_db.store.sql_files import query


def is_due(con: Connection) -> bool:
    return bool(value(con, "select evidence_stamp from internal.canen_db") != _inputs(con))


def refresh(con: Connection) -> None:
    if not is_due(con):
        return
    ledger, cosines, distances = EvidenceRows(), stored.cosines(con), stored.Distances(con)
    for field in stored.fields(con):
        kinds = stored.grouped(field.sets, lambda one: (one.kind, one.is_synthetic))
        for (kind, _), sets in kinds.items():
            if kind == "similarity":
                suite = SimilaritySets(sets, field.lookup, cosines)
                common_scores.add(ledger, field, suite)
                similarity_effects.add(ledger, field, suite)
            elif kind == "change":
                for testset in sets:
                    change_over_seeds.add(ledger, field, testset, distances)
                    change_effects.add(ledger, field, testset, distances)
    ledger.replace_stored(con)
    con.execute("delete from internal.evidence_stamps")
    con.execute("insert into internal.evidence_stamps by name from internal.evidence_inputs")
    con.execute("update internal.canen_db set evidence_stamp = ?", [_inputs(con)])


def _inputs(con: Connection) -> str:
    return stamp(__version__, value(con, query("evaluate/evidence/inputs")))
