"""What a study would do, and what that would cost on this machine."""

import shutil
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import polars as pl

from canen_db.base.displayable import Displayable
from canen_db.jobs import executors, footprint, preparing, training
from canen_db.jobs.dispatch import Worker, largest_first, memory_of, place
from canen_db.jobs.job import Job
from canen_db.jobs.pending_models import PendingModels
from canen_db.jobs.resources import Resources
from canen_db.jobs.trial import Trial, try_out
from canen_db.models import runs
from canen_db.models.runs import PreparedRequest, Request
from canen_db.spool import controls
from canen_db.store.database import Database
from canen_db.store.rows import column
from canen_db.store.sql_files import query
from canen_db.text import tokens

_MOST_TRIALS = 8
_COLUMNS = {
    **dict.fromkeys(["filter", "region", "profile"], pl.String),
    "seed": pl.Int64,
    "status": pl.String,
    **dict.fromkeys(["n_tweets", "n_tokens"], pl.Int64),
    "seconds": pl.Float64,
    "memory": pl.Int64,
}


@dataclass(frozen=True)
class Plan(Displayable):
    # A row for each request. Its status is 'done', 'empty', 'to train', 'too large' for the memory
    # allowed, 'shared' with an earlier row, or for a control 'too close' to its filter. n_tokens
    # is before the minimum count.
    jobs: pl.DataFrame
    workers: int
    # Estimates for preparing and training. Sizes are in bytes.
    seconds: float
    memory: int
    spool_disk: int
    model_disk: int
    free_disk: int


@dataclass(frozen=True)
class Forecast:
    # Each job's own seconds and memory, by content.
    costs: dict[str, tuple[float, int]]
    workers: int
    seconds: float
    memory: int


def estimate(db: Database, requests: Sequence[Request], resources: Resources) -> Plan:
    """Select each request's tweets and time a few jobs. Nothing is stored but tokens."""
    with db.read() as con:
        known = {key: run for key, run in runs.find_current(con).items() if run.is_answered}
        sizes = {row[0]: row[1:] for row in con.sql(query("jobs/run_sizes")).fetchall()}
        # The status of each content that needs no training.
        settled = dict.fromkeys(runs.answered_contents(con), "empty")
        settled |= dict.fromkeys(column(con, "select content from internal.embeddings"), "done")
    settled |= dict.fromkeys(PendingModels(db).finished(), "done")
    unanswered = [request for request in requests if request.key not in known]
    for profile, kind in preparing.texts_needed(unanswered):
        tokens.update(db, profile, kind)
    free_disk = shutil.disk_usage(db.path.parent).free
    with db.scratch() as folder:
        started = time.perf_counter()
        prepared = {one.request.key: one for one in preparing.prepare(db, unanswered, folder)}
        preparing_seconds = time.perf_counter() - started
        spool_disk = sum(path.stat().st_size for path in folder.glob("*/*"))
        settled |= {one.content: "empty" for one in prepared.values() if not one.subset.n_tokens}
        refused = training.too_large(list(prepared.values()), resources)
        settled = dict.fromkeys(refused, "too large") | settled
        waiting = {one.content: one for one in prepared.values() if one.content not in settled}
        ahead = forecast(db, list(waiting.values()), resources)

    rows = []
    for request in requests:
        run = known.get(request.key)
        state: tuple[object, ...]
        if (run or prepared[request.key]).reason == controls.TOO_CLOSE:
            state = ("too close", 0, 0, None, None)
        elif run:
            state = ("done" if run.has_model else "empty", *sizes[run.model_id], None, None)
        else:
            one = prepared[request.key]
            costs = (None, None) if one.content in settled else ahead.costs[one.content]
            size = (one.subset.n_tweets, one.subset.n_tokens)
            state = (settled.get(one.content, "to train"), *size, *costs)
            settled.setdefault(one.content, "shared")
        names = (request.label, request.region, request.recipe.profile.name, request.seed)
        rows.append((*names, *state))
    return Plan(
        pl.DataFrame(rows, _COLUMNS, orient="row"),
        ahead.workers,
        preparing_seconds + ahead.seconds,
        ahead.memory,
        spool_disk,
        sum(map(footprint.disk, waiting.values())),
        free_disk,
    )


def forecast(db: Database, waiting: Sequence[PreparedRequest], resources: Resources) -> Forecast:
    jobs = training.jobs_for(waiting, resources.threads, PendingModels(db))
    workers = min(resources.local_workers(), len(jobs))
    site = Worker("this machine", workers, resources.local_memory(), Executor())
    seconds_of = _measure(db, jobs, site)
    costs = {job.content: (seconds_of(job), memory_of([job])) for job in jobs}
    return Forecast(costs, workers, *rehearse(jobs, site, seconds_of))


def _measure(db: Database, jobs: Sequence[Job], site: Worker) -> Callable[[Job], float]:
    """Time jobs from across the range of sizes, side by side as they would run."""
    trials: list[Trial] = []
    if jobs:
        with (
            db.console.bar("Measuring"),
            executors.on_this_machine(site.slots, site.memory) as sites,
        ):
            chosen = _typical(jobs, site)
            try:
                for job in chosen:
                    job.signals.reset()
                started = [sites()[0].executor.submit(try_out, job) for job in chosen]
                trials = [trial for one in started if (trial := one.result())]
            finally:
                for job in chosen:
                    job.signals.stop()
    before = fmean([trial.before for trial in trials] or [0])
    an_epoch = fmean([trial.an_epoch for trial in trials] or [0])
    return lambda job: job.subset.n_tokens * before + job.work * an_epoch


def _typical(jobs: Sequence[Job], site: Worker) -> list[Job]:
    """Return jobs that fit together, and stand for equal shares of all the work."""
    ordered = largest_first(jobs)
    work_so_far = np.cumsum([job.work for job in ordered])
    n = min(site.slots, _MOST_TRIALS)
    middles = np.searchsorted(work_so_far, (np.arange(n) + 0.5) / n * work_so_far[-1])
    chosen: list[Job] = []
    for number in middles:
        if place(ordered[number], {site: chosen}):
            chosen.append(ordered[number])
    return chosen


def rehearse(
    jobs: Sequence[Job], site: Worker, seconds_of: Callable[[Job], float]
) -> tuple[float, int]:
    """Play the jobs through in the order they would run. Return the time and the peak memory."""
    waiting, now, peak = largest_first(jobs), 0.0, 0
    ends: dict[Job, float] = {}
    while waiting or ends:
        for job in list(waiting):
            if len(ends) == site.slots:
                break
            if place(job, {site: list(ends)}):
                waiting.remove(job)
                ends[job] = now + seconds_of(job)
        peak = max(peak, memory_of(list(ends)))
        now = ends.pop(min(ends, key=ends.__getitem__))
    return now, peak
