"""Answering requests for models, and training only those that the database does not have."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from canen_db.base.errors import CanenError
from canen_db.base.wording import counted, listed
from canen_db.jobs import executors, footprint, preparing
from canen_db.jobs.batch import BatchResult, run_jobs
from canen_db.jobs.job import Job
from canen_db.jobs.pending_models import PendingModels
from canen_db.jobs.resources import Resources
from canen_db.models import runs
from canen_db.models.runs import ModelRequest, PreparedRequest
from canen_db.spool import controls
from canen_db.store import scratch
from canen_db.store.database import Database
from canen_db.store.rows import value


@dataclass
class TrainingOutcome:
    n_trained: int
    model_ids: list[int] = field(default_factory=list)
    # A line for each request that can have no model, and for each whose training failed.
    empty: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    # The filters that keep too much of some group to have a control there.
    too_close: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        sentences = [f"Trained {counted(self.n_trained, 'model')}."]
        if (n_reused := len(self.model_ids) - self.n_trained) > 0:
            sentences.append(f"Reused a stored model for {counted(n_reused, 'request')}.")
        if self.empty:
            sentences.append(f"{counted(len(self.empty), 'request')} had too little text.")
        if self.too_close:
            sentences.append(
                f"A filter has no control where it keeps over {controls.MAX_SHARE:.0%} of the "
                f"tokens: {listed(dict.fromkeys(self.too_close), 6)}."
            )
        return " ".join(sentences)

    @property
    def failure_message(self) -> str | None:
        heading = f"{counted(len(self.failures), 'model')} failed. Any others are stored."
        return "\n".join([heading, *self.failures]) if self.failures else None


def train(db: Database, requests: list[ModelRequest], resources: Resources) -> list[int]:
    """Return the id of each request's model. A request that can have none gets a warning."""
    outcome = answer(db, requests, resources)
    for cause in outcome.empty:
        db.console.warn(f"No model for {cause}.")
    if outcome.failure_message:
        raise CanenError(outcome.failure_message)
    db.console.note(outcome.summary)
    return outcome.model_ids


def answer(db: Database, requests: list[ModelRequest], resources: Resources) -> TrainingOutcome:
    """Train the models that are missing, and report what became of every request."""
    scratch.sweep(db.path)
    with db.read() as con, PendingModels(db) as pending:
        ids = {key: run.model_id for key, run in runs.find_answered(con).items()}
        pending.clean_up(unwanted=runs.answered_contents(con))
    result = BatchResult()
    if unanswered := [request for request in requests if request.key not in ids]:
        with executors.on_cluster(resources, db.console) as cluster, db.scratch() as folder:
            prepared = preparing.prepare(db, unanswered, folder)
            # Runs are recorded before training, so that their ids follow the order of the requests.
            with db.write() as con:
                ids |= {item.request.key: runs.record(con, item) for item in prepared}
                answered = runs.answered_contents(con)
            waiting = [item for item in prepared if item.content not in answered]
            result = run_jobs(db, jobs_for(db, waiting, resources), resources, cluster)
    with db.read() as con:
        found = runs.read(con, list(ids.values()))
    outcome = TrainingOutcome(result.n_trained)
    for request in requests:
        if not (run := found.get(ids[request.key])):
            outcome.failures.append(f"{request}: Another program dropped it meanwhile.")
        elif run.has_model:
            outcome.model_ids.append(run.model_id)
        elif run.reason == controls.TOO_CLOSE:
            outcome.too_close.append(request.selection.name)
        elif not run.reason:
            cause = result.failures.get(run.content, "It was dropped.")
            outcome.failures.append(f"{request}: {cause}")
        elif not request.is_control:  # The view filter_effects explains a missing control.
            outcome.empty.append(f"{request}: {run.reason}")
    if resources.threads == 1:
        _warn_if_not_reproducible(db, outcome.model_ids)
    return outcome


def jobs_for(db: Database, waiting: Sequence[PreparedRequest], resources: Resources) -> list[Job]:
    """Return one job for each content, named after the first request for it."""
    jobs: dict[str, Job] = {}
    for prepared in waiting:
        recipe = prepared.request.recipe
        job = Job(
            label=str(prepared.request),
            content=prepared.content,
            subset=prepared.subset,
            engine=recipe.engine,
            params=recipe.params,
            seed=prepared.request.seed,
            threads=resources.threads,
            memory=footprint.memory(prepared.subset, prepared.likely_vocabulary, recipe.params),
            output=PendingModels(db).path(prepared.content),
        )
        jobs.setdefault(job.content, job)
    return list(jobs.values())


def _warn_if_not_reproducible(db: Database, model_ids: list[int]) -> None:
    with db.read() as con:
        threaded = "select count(*) from models where threads > 1 and model_id in ?"
        if n_threaded := value(con, threaded, [model_ids]):
            db.console.warn(
                f"{counted(n_threaded, 'stored model')} came from training with several threads, "
                "and cannot be reproduced exactly. To train reproducible ones, give another --seed."
            )
