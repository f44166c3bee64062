"""Running a study: recording it, training its models, scoring them, and reading the tables."""

from dataclasses import dataclass

import polars as pl

from canen_db.errors import CanenError, counted, listed, unknown
from canen_db.evaluate import evaluation
from canen_db.evaluate.evidence import refresh
from canen_db.evaluate.evidence.summary import summarise
from canen_db.evaluate.scope import Scope
from canen_db.regions import POOLED, UNKNOWN
from canen_db.store.database import Database
from canen_db.study import plan, record, training
from canen_db.study.definition import Study
from canen_db.study.resources import Resources
from canen_db.train.params import Params
from canen_db.train.runs import Request

_VIEWS = ("study_models", "study_scores", "study_effects", "study_change_evidence")


@dataclass(frozen=True)
class Results:
    # The study's rows of each of _VIEWS.
    models: pl.DataFrame
    scores: pl.DataFrame
    effects: pl.DataFrame
    change_evidence: pl.DataFrame
    summary: str
    focus: str | None


class Unfinished(CanenError):
    """A study ran to its end, but some of its models are missing. `results` has the rest."""

    results: Results


def requests_of(db: Database, study: Study) -> tuple[list[Request], dict[str, str]]:
    """Return a study's requests, and the kind of each of its test sets. Mistakes show here."""
    params = Params.checked(study.parameters)
    how = (study.engine, params, study.seeds, study.controls)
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


def run(db: Database, study: Study, resources: Resources) -> Results:
    requests, kinds = requests_of(db, study)
    db.reporter.note(_describe(study, requests, kinds))
    if study.testsets is None and "change" not in kinds.values():
        db.reporter.note(evaluation.NO_CHANGE_SET)
    if "change" in kinds.values() and len(_places(requests)) < 2:
        db.reporter.warn(evaluation.TOO_FEW_REGIONS)
    with db.write() as con:
        if n_left_out := record.n_left_out(con, study, requests):
            db.reporter.warn(
                f"This run leaves out {counted(n_left_out, 'model')} that '{study.name}' had when "
                "it last ran. They stay stored, but are not in its tables until it asks again."
            )
        record.record(con, study, requests, kinds)
    answers = training.answer(db, requests, resources)
    db.reporter.note(answers.summary)
    evaluation.score(db, Scope(study.focus, study.as_typed, frozenset(answers.model_ids), kinds))
    with db.reporter.bar("Weighing the evidence"), db.write() as con:
        # Again, since another program may have run a study of this name meanwhile.
        key = record.record(con, study, requests, kinds)
        refresh.refresh(con)
        models, scores, effects, change = (
            con.sql(f"from {view} where {record.SAME_STUDY}", params=key).pl() for view in _VIEWS
        )
    summary = summarise(effects, change, [scores.drop_nulls("score")], study.focus)
    results = Results(models, scores, effects, change, summary, study.focus)
    if answers.failures or "waiting" in models["status"] or "waiting" in scores["status"]:
        error = Unfinished(
            answers.complaint
            if answers.failures
            else "The tweets, a filter or a test set changed while the study ran. Run it again: "
            "only what changed is trained."
        )
        error.results = results
        raise error
    return results


def _places(requests: list[Request]) -> set[str]:
    return {request.region for request in requests} - {POOLED, UNKNOWN}


def _describe(study: Study, requests: list[Request], kinds: dict[str, str]) -> str:
    n_selections = len({(request.selection.name, request.profile) for request in requests})
    n_regions, n_seeds = len({one.region for one in requests}), len({one.seed for one in requests})
    return (
        f"The study '{study.name}': {counted(n_selections, 'selection')} in "
        f"{counted(n_regions, 'region')} with {counted(n_seeds, 'seed')}"
        f"{' and controls' * study.controls}, on the {study.engine} engine. "
        f"Test sets: {listed(kinds) or 'none'}."
    )
