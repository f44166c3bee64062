"""The record of what a study asked for, from which its reporting views are drawn."""

from collections.abc import Iterable, Sequence

import polars as pl

from canen_db.errors import unknown
from canen_db.evaluate.lookup import lookup_name
from canen_db.store.database import Connection, Database, column, insert_frame, insert_row, next_id
from canen_db.study.definition import Study, parts
from canen_db.train.runs import Request

SAME_STUDY = "study = $study and engine = $engine and settings = $settings"


def record(
    con: Connection, study: Study, requests: Sequence[Request], testsets: Iterable[str]
) -> dict[str, str]:
    """Replace the study's record for this engine and these parameters. Return the three."""
    key = _key(study, requests)
    _forget(con, SAME_STUDY, key)
    study_id = next_id(con, "studies", "study_id")
    lookup = lookup_name(study.as_typed)
    insert_row(con, "studies", study_id=study_id, focus=study.focus, lookup=lookup, **key)
    positions: dict[tuple[str, str], int] = {}
    rows = []
    for request in requests:
        name, profile = request.selection.name, request.profile.name
        position = positions.setdefault((name, profile), len(positions) + 1)
        rows.append((study_id, position, name, parts(name), profile, request.region, request.seed))
    columns = con.sql("from internal.study_requests limit 0").pl().schema
    insert_frame(con, "study_requests", pl.DataFrame(rows, columns, orient="row").to_arrow())
    for name in testsets:
        insert_row(con, "study_testsets", study_id=study_id, testset=name)
    return key


def n_left_out(con: Connection, study: Study, requests: Sequence[Request]) -> int:
    """Return how many models the record has that these requests would take out of it."""
    recorded = con.sql(
        f"select filter, profile, region, seed from internal.study_runs where {SAME_STUDY}",
        params=_key(study, requests),
    )
    asked = {(one.selection.name, one.profile.name, one.region, one.seed) for one in requests}
    return len(set(recorded.fetchall()) - asked)


def _key(study: Study, requests: Sequence[Request]) -> dict[str, str]:
    return {"study": study.name, "engine": study.engine, "settings": requests[0].params.settings}


def drop(db: Database, name: str) -> None:
    with db.write() as con:
        if name not in (names := column(con, "select study from internal.studies")):
            raise unknown("study", name, names)
        _forget(con, "study = $study", {"study": name})
    db.reporter.note(f"Dropped the study '{name}'. Its models stay stored.")


def _forget(con: Connection, condition: str, values: dict[str, str]) -> None:
    chosen = f"select study_id from internal.studies where {condition}"
    for table in ("study_requests", "study_testsets", "studies"):
        con.execute(f"delete from internal.{table} where study_id in ({chosen})", values)
