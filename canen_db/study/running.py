"""Running a study: recording it, training its models, scoring them, and reading the tables."""

from dataclasses import dataclass, replace

import polars as pl

from canen_db.errors import CanenError, unknown
from canen_db.evaluate import comparability, evaluation, papers
from canen_db.evaluate.evidence import refresh
from canen_db.evaluate.evidence.summary import summarise
from canen_db.evaluate.scope import Scope
from canen_db.notebook import Shown
from canen_db.regions import POOLED, UNKNOWN
from canen_db.store.database import Database
from canen_db.study import plan, record, training
from canen_db.study.definition import Study
from canen_db.study.resources import Resources
from canen_db.train.runs import Request
from canen_db.wording import counted, listed

_VIEWS = (
    "study_models",
    "study_scores",
    "study_effects",
    "study_change_evidence",
    "study_classification",
)


@dataclass(frozen=True)
class Results(Shown):
    # The study's rows of each of _VIEWS.
    models: pl.DataFrame
    scores: pl.DataFrame
    effects: pl.DataFrame
    change_evidence: pl.DataFrame
    classification: pl.DataFrame
    summary: str
    focus: str | None


class Unfinished(CanenError):
    """A study ran to its end, but some of its models are missing. `results` has the rest."""

    results: Results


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


def run(db: Database, study: Study, resources: Resources) -> Results:
    requests, kinds = requests_of(db, study)
    db.reporter.note(_describe(study, requests, kinds))
    if study.testsets is None and "change" not in kinds.values() and len(_places(requests)) > 1:
        db.reporter.note(evaluation.NO_CHANGE_SET)
    if "change" in kinds.values() and len(_places(requests)) < 2:
        db.reporter.warn(comparability.TOO_FEW_REGIONS)
    with db.write() as con:
        if n_left_out := record.n_left_out(con, study, requests):
            db.reporter.warn(
                f"This run leaves out {counted(n_left_out, 'model')} that '{study.name}' had when "
                "it last ran. They stay stored, but are not in its tables until it asks again."
            )
        departures = papers.departures(con, record.record(con, study, requests, kinds))
    for departure in departures:
        db.reporter.warn(departure)
    answers = training.answer(db, requests, resources)
    db.reporter.note(answers.summary)
    evaluation.score(db, Scope(study.focus, study.as_typed, frozenset(answers.model_ids), kinds))
    with db.reporter.bar("Weighing the evidence"), db.write() as con:
        # Again, since another program may have run a study of this name meanwhile.
        departures = papers.departures(con, record.record(con, study, requests, kinds))
        refresh.refresh(con)
        own = "study = ? and engine = ? and settings = ?"
        labels = [study.name, study.engine, study.params.in_effect().settings]
        models, scores, effects, change, classification = (
            con.sql(f"from {view} where {own}", params=labels).pl() for view in _VIEWS
        )
        on_labels = evaluation.compare_classifiers(con, classification)
    said = summarise(effects, change, study.focus, scores.drop_nulls("score"))
    summary = "\n".join(said + on_labels + departures)
    results = Results(models, scores, effects, change, classification, summary, study.focus)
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


def _without_missing_text(db: Database, study: Study) -> Study:
    """Leave out the selections that need general text, if there is none and others remain."""
    others = [entry for entry in study.selections if not entry.mix.has_general]
    with db.read() as con:
        if len(others) in (0, len(study.selections)) or plan.has_general_text(con):
            return study
    db.reporter.warn(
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
