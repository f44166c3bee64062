"""The record of what a study asked for, which its reporting views read."""

from collections.abc import Iterable, Sequence

from canen_db.base.errors import unknown
from canen_db.evaluate.lookup import lookup_name
from canen_db.models import recipes
from canen_db.models.runs import ModelRequest
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, insert_row, insert_rows, next_id, value
from canen_db.study.definition import Study, parts


def record(
    con: Connection, study: Study, requests: Sequence[ModelRequest], testsets: Iterable[str]
) -> int:
    """Replace the study's record for this engine, parameters and grouping, and return its id."""
    # A study keeps its id, and so its evidence, when it is run again.
    study_id = _stored_id(con, study) or next_id(con, "studies", "study_id")
    _delete(con, [study_id])
    params = study.params.in_effect()
    insert_row(
        con,
        "studies",
        study_id=study_id,
        study=study.name,
        engine=study.engine,
        params=params.to_json(),
        settings=params.settings,
        group_by=study.group_by,
        focus=study.focus,
        lookup=lookup_name(study.as_typed),
        has_controls=study.controls,
        paper_testsets=sorted(set(study.paper_testsets)),
    )
    for recipe in {request.recipe for request in requests}:
        recipes.register(con, recipe)
    positions: dict[tuple[str, str], int] = {}
    rows = [
        {
            "study_id": study_id,
            "position": positions.setdefault(
                (request.name, request.recipe.recipe_id), len(positions) + 1
            ),
            "filter": request.label,
            "selection": request.name,
            "parts": parts(request.selection.mix),
            "recipe_id": request.recipe.recipe_id,
            "group_name": request.group.name,
            "seed": request.seed,
            "can_have_control": request.selection.can_have_control,
        }
        for request in requests
        if not request.is_control
    ]
    insert_rows(con, "study_requests", rows)
    for name in testsets:
        insert_row(con, "study_testsets", study_id=study_id, testset=name)
    return study_id


def n_left_out(con: Connection, study: Study, requests: Sequence[ModelRequest]) -> int:
    """Return how many of the study's recorded models these requests no longer ask for."""
    recorded = con.execute(
        "select selection, profile, params, group_name, seed from internal.study_requests "
        "inner join internal.recipes using (recipe_id) where study_id = ?",
        [_stored_id(con, study)],
    )
    requested = {
        (r.name, r.recipe.profile.name, r.recipe.params.to_json(), r.group.name, r.seed)
        for r in requests
    }
    return len(set(recorded.fetchall()) - requested)


def drop(db: Database, name: str) -> None:
    with db.write() as con:
        if name not in (names := column(con, "select study from internal.studies")):
            raise unknown("study", name, names)
        study_ids = column(con, "select study_id from internal.studies where study = ?", [name])
        _delete(con, study_ids)
    db.console.note(f"Dropped the study '{name}'. Its models stay stored.")


def _stored_id(con: Connection, study: Study) -> int | None:
    same = "select study_id from internal.studies where study = ? and engine = ? and params = ?"
    same += " and group_by = ?"
    key = [study.name, study.engine, study.params.in_effect().to_json(), study.group_by]
    study_id: int | None = value(con, same, key)
    return study_id


def _delete(con: Connection, study_ids: list[int]) -> None:
    for table in ("study_requests", "study_testsets", "studies"):
        con.execute(f"delete from internal.{table} where study_id in ?", [study_ids])
