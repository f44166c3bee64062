"""The record of what a study asked for, from which its reporting views are drawn."""

from collections.abc import Iterable, Sequence

import polars as pl

from canen_db.errors import unknown
from canen_db.evaluate.lookup import lookup_name
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, insert_frame, insert_row, next_id
from canen_db.study.definition import Study, parts
from canen_db.train.runs import Request

SAME_STUDY = "study = $study and engine = $engine and settings = $settings"

_EVIDENCE = ("common_scores", "filter_effects", "change_evidence")
_RECORD = ("study_requests", "study_testsets", "studies")


def record(
    con: Connection, study: Study, requests: Sequence[Request], testsets: Iterable[str]
) -> dict[str, str]:
    """Replace the study's record for this engine and these parameters. Return the three."""
    key = _key(study)
    # A study keeps its id, and so its evidence, when it is run again.
    known = con.execute(f"select study_id from internal.studies where {SAME_STUDY}", key)
    (study_id,) = known.fetchone() or (next_id(con, "studies", "study_id"),)
    _forget(con, _RECORD, SAME_STUDY, key)
    lookup = lookup_name(study.as_typed)
    about = {"focus": study.focus, "lookup": lookup, "has_controls": study.controls}
    insert_row(con, "studies", study_id=study_id, **about, **key)
    positions: dict[tuple[str, str], int] = {}
    rows = []
    for request in (one for one in requests if not one.is_control):
        label, name, profile = request.label, request.name, request.profile.name
        position = positions.setdefault((label, profile), len(positions) + 1)
        selection = (label, name, request.params.settings, parts(name), profile)
        rows.append((study_id, position, *selection, request.region, request.seed))
    columns = con.sql("from internal.study_requests limit 0").pl().schema
    insert_frame(con, "study_requests", pl.DataFrame(rows, columns, orient="row").to_arrow())
    for name in testsets:
        insert_row(con, "study_testsets", study_id=study_id, testset=name)
    return key


def n_left_out(con: Connection, study: Study, requests: Sequence[Request]) -> int:
    """Return how many models the record has that these requests would take out of it."""
    recorded = con.sql(
        f"select filter, profile, region, seed from internal.study_runs where {SAME_STUDY}",
        params=_key(study),
    )
    asked = {(one.label, one.profile.name, one.region, one.seed) for one in requests}
    return len(set(recorded.fetchall()) - asked)


def _key(study: Study) -> dict[str, str]:
    return {
        "study": study.name,
        "engine": study.engine,
        "settings": study.params.in_effect().settings,
    }


def drop(db: Database, name: str) -> None:
    with db.write() as con:
        if name not in (names := column(con, "select study from internal.studies")):
            raise unknown("study", name, names)
        _forget(con, _EVIDENCE + _RECORD, "study = $study", {"study": name})
        con.execute("update internal.canen_db set evidence_stamp = null")
    db.reporter.note(f"Dropped the study '{name}'. Its models stay stored.")


def _forget(con: Connection, tables: Iterable[str], condition: str, values: dict[str, str]) -> None:
    chosen = f"select study_id from internal.studies where {condition}"
    for table in tables:
        con.execute(f"delete from internal.{table} where study_id in ({chosen})", values)
