"""Running a study: recording it, training its models, scoring them, and reading the tables."""

from dataclasses import replace

from canen_db.base.errors import CanenError, unknown
from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.base.wording import counted, listed
from canen_db.evaluate import comparability, evaluation, papers
from canen_db.evaluate.evidence import refresh
from canen_db.evaluate.scope import ScoringRequest
from canen_db.jobs import requests as plan
from canen_db.jobs import training
from canen_db.jobs.resources import Resources
from canen_db.models.runs import Request
from canen_db.store.database import Database
from canen_db.study import record
from canen_db.study.definition import Study


def requests_of(db: Database, study: Study) -> tuple[list[Request], dict[str, str]]:
    """Return a study's requests, and the kind of each of its test sets. Mistakes show here."""
    study = _without_missing_text(db, study)
    how = (study.engine, study.params, study.seeds, study.controls)
    requests = plan.requests(db, study.filters(), study.regions, *how)
    places = _places(requests)
    if study.focus is not None and study.focus not in places:
        raise CanenError(
            f"The focus must be in the study. {unknown('region', study.focus, places)}"
        )
    with db.read() as con:
        kinds = dict(con.sql("select name, kind from internal.testsets order by name").fetchall())
    for name in study.testsets or ():
        if name not in kinds:
            raise unknown("test set", name, kinds)
    return requests, {n: kinds[n] for n in (kinds if study.testsets is None else study.testsets)}


def run(db: Database, study: Study, resources: Resources) -> tuple[int, str | None]:
    """Return the study's id, and a message about the models that failed, if any did."""
    requests, kinds = requests_of(db, study)
    db.console.note(_describe(study, requests, kinds))
    if study.testsets is None and "change" not in kinds.values() and len(_places(requests)) > 1:
        db.console.note(evaluation.NO_CHANGE_SET)
    if "change" in kinds.values() and len(_places(requests)) < 2:
        db.console.warn(comparability.TOO_FEW_REGIONS)
    with db.write() as con:
        if n_left_out := record.n_left_out(con, study, requests):
            db.console.warn(
                f"This run leaves out {counted(n_left_out, 'model')} that '{study.name}' had when "
                "it last ran. They stay stored, but are not in its tables until it asks again."
            )
        departures = papers.departures(con, record.record(con, study, requests, kinds))
    for departure in departures:
        db.console.warn(departure)
    answers = training.answer(db, requests, resources)
    db.console.note(answers.summary)
    evaluation.score(
        db, ScoringRequest(study.focus, study.as_typed, frozenset(answers.model_ids), kinds)
    )
    with db.console.bar("Weighing the evidence"), db.write() as con:
        # Again, since another program may have run a study of this name meanwhile.
        study_id = record.record(con, study, requests, kinds)
        refresh.refresh(con)
    return study_id, answers.complaint if answers.failures else None


def _without_missing_text(db: Database, study: Study) -> Study:
    """Leave out the selections that need general text, if there is none and others remain."""
    others = [entry for entry in study.selections if not entry.mix.has_general]
    with db.read() as con:
        if len(others) in (0, len(study.selections)) or plan.has_general_text(con):
            return study
    db.console.warn(
        f"Leaving out {counted(len(study.selections) - len(others), 'selection')} of "
        f"{len(study.selections)}. They need general text, and {plan.NO_GENERAL_TEXT}"
    )
    return replace(study, selections=others)


def _places(requests: list[Request]) -> set[str]:
    return {request.region for request in requests} - {POOLED, UNKNOWN}


def _describe(study: Study, requests: list[Request], kinds: dict[str, str]) -> str:
    n_selections = len({(one.label, one.recipe.profile) for one in requests if not one.is_control})
    n_regions, n_seeds = len({one.region for one in requests}), len({one.seed for one in requests})
    return (
        f"The study '{study.name}': {counted(n_selections, 'selection')} in "
        f"{counted(n_regions, 'region')} with {counted(n_seeds, 'seed')}"
        f"{' and controls' * study.controls}, on the {study.engine} engine. "
        f"Test sets: {listed(kinds) or 'none'}."
    )
