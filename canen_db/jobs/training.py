"""Answering requests for models, training only what the database does not have."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field

import loky

from canen_db.base.errors import CanenError
from canen_db.base.wording import counted, in_bytes, listed
from canen_db.jobs import executors, footprint, preparing
from canen_db.jobs.batch import Batch
from canen_db.jobs.dispatch import Dispatcher, Workers, memory_of
from canen_db.jobs.job import Job
from canen_db.jobs.pending_models import PendingModels
from canen_db.jobs.progress import Display
from canen_db.jobs.resources import Resources
from canen_db.models import runs
from canen_db.models.runs import PreparedRequest, Request
from canen_db.spool import controls
from canen_db.store import scratch
from canen_db.store.database import Database
from canen_db.store.rows import value


@dataclass
class TrainingOutcome:
    model_ids: list[int] = field(default_factory=list)
    # The requests that can have no model, and those whose training failed, each with the cause.
    empty: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    n_trained: int = 0
    # The filters that keep too much of some region to have a control there.
    too_close: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [f"Trained {counted(self.n_trained, 'model')}"]
        if (reused := len(self.model_ids) - self.n_trained) > 0:
            parts.append(f"{reused:,} needed no training, the same being stored already")
        if self.empty:
            parts.append(f"{len(self.empty):,} came out empty")
        if self.too_close:
            parts.append(
                f"where a filter keeps over {controls.LARGEST_SHARE:.0%} of a region's tokens it "
                f"has no control: {listed(dict.fromkeys(self.too_close), 6)}"
            )
        return "; ".join(parts) + "."

    @property
    def complaint(self) -> str:
        failed = counted(len(self.failures), "model")
        return "\n".join([f"{failed} failed. Any others are stored.", *self.failures])


def train(db: Database, requests: list[Request], resources: Resources) -> list[int]:
    """Return the id of each request's model. One that can have none is explained and left out."""
    answers = answer(db, requests, resources)
    for cause in answers.empty:
        db.console.warn(f"No model for {cause}.")
    if answers.failures:
        raise CanenError(answers.complaint)
    db.console.note(answers.summary)
    return answers.model_ids


def answer(db: Database, requests: list[Request], resources: Resources) -> TrainingOutcome:
    """Train what is missing. A job that fails does not stop the rest."""
    scratch.sweep(db.path)
    with db.read() as con, PendingModels(db) as shelf:
        known = {key: run for key, run in runs.find_current(con).items() if run.is_answered}
        shelf.tidy(unwanted=runs.answered_contents(con))
    ids = {key: run.model_id for key, run in known.items()}
    answers = TrainingOutcome()
    failures: dict[str, str] = {}
    if unanswered := [request for request in requests if request.key not in known]:
        with executors.on_cluster(resources, db.console) as cluster, db.scratch() as folder:
            prepared = preparing.prepare(db, unanswered, folder)
            # Recorded before training, so that ids follow the order of asking, not of finishing.
            with db.write() as con:
                ids |= {one.request.key: runs.record(con, one) for one in prepared}
                answered = runs.answered_contents(con)
            waiting = [one for one in prepared if one.content not in answered]
            answers.n_trained, failures = _train_waiting(db, waiting, resources, cluster)

    with db.read() as con:
        found = runs.read(con, list(ids.values()))
    for request in requests:
        if not (run := found.get(ids[request.key])):
            answers.failures.append(f"{request}: Another program dropped it meanwhile.")
        elif run.has_model:
            answers.model_ids.append(run.model_id)
        elif run.reason == controls.TOO_CLOSE:
            answers.too_close.append(request.selection.name)
        elif run.reason:
            if not request.is_control:  # filter_effects says what a missing control costs.
                answers.empty.append(f"{request}: {run.reason}")
        else:
            answers.failures.append(f"{request}: {failures.get(run.content, 'It was dropped.')}")
    if resources.threads == 1:
        _warn_if_not_reproducible(db, answers.model_ids)
    return answers


def jobs_for(waiting: Sequence[PreparedRequest], threads: int, shelf: PendingModels) -> list[Job]:
    """Return one job for each content, named after the first request for it."""
    jobs: dict[str, Job] = {}
    for one in waiting:
        request, content = one.request, one.content
        how = (request.recipe.engine, request.recipe.params, request.seed, threads)
        job = Job(
            str(request), content, one.subset, *how, footprint.memory(one), shelf.path(content)
        )
        jobs.setdefault(content, job)
    return list(jobs.values())


def too_large(waiting: Sequence[PreparedRequest], resources: Resources) -> dict[str, str]:
    """Return why, for each content that would not fit in the memory that the user allows."""
    needs = {one.content: footprint.memory(one) + one.subset.spool_bytes for one in waiting}
    return {
        content: f"It needs about {in_bytes(need)}. Allow more --memory."
        for content, need in needs.items()
        if resources.memory and need > resources.memory
    }


def _train_waiting(
    db: Database, waiting: Sequence[PreparedRequest], resources: Resources, cluster: Workers | None
) -> tuple[int, dict[str, str]]:
    refused = too_large(waiting, resources)
    if not (waiting := [one for one in waiting if one.content not in refused]):
        return 0, refused
    with ExitStack() as stack:
        shelf = stack.enter_context(PendingModels(db))
        jobs = jobs_for(waiting, resources.threads, shelf)
        sites = cluster or stack.enter_context(_this_machine(db, jobs, resources))
        try:
            with db.console.bars() as bars:
                batch = Batch(db, waiting, shelf, Display(jobs, bars, db.console))
                batch.run(Dispatcher(jobs, sites, resources.workers, db.console))
        except KeyboardInterrupt:
            db.console.note("Stopped. Finished models are kept: the same command goes on.")
            raise
        return batch.n_trained, refused | batch.failures


def _this_machine(
    db: Database, jobs: list[Job], resources: Resources
) -> AbstractContextManager[Workers]:
    if (spare := loky.cpu_count() // len(jobs)) > resources.threads:
        db.console.note(
            f"Some cores will be idle. --threads {spare} would be faster, but not reproducible."
        )
    budget = resources.local_memory()
    if (largest := max(memory_of([job]) for job in jobs)) > budget:
        db.console.warn(
            f"The largest model needs about {in_bytes(largest)} of memory, and "
            f"{in_bytes(budget)} can be spared. It will train alone."
        )
    return executors.on_this_machine(min(resources.local_workers(), len(jobs)), budget)


def _warn_if_not_reproducible(db: Database, model_ids: list[int]) -> None:
    with db.read() as con:
        threaded = "select count(*) from models where threads > 1 and model_id in ?"
        if n_threaded := value(con, threaded, [model_ids]):
            db.console.warn(
                f"{counted(n_threaded, 'model')} here, trained earlier with several threads, "
                "cannot be reproduced exactly. For ones that can, give another --seed."
            )
