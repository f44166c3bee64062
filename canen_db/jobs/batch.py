"""Running a batch of jobs: each is claimed, trained, kept as a pending model, and then stored."""

import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field

import loky
import pyarrow as pa

from canen_db.base.errors import CanenError, first_line
from canen_db.base.wording import format_bytes
from canen_db.jobs import executors, job_output
from canen_db.jobs.dispatch import MAX_ATTEMPTS, Claim, Dispatcher, JobFuture, Workers, memory_of
from canen_db.jobs.job import Job
from canen_db.jobs.pending_models import PendingModels
from canen_db.jobs.progress import TrainingProgress
from canen_db.jobs.resources import Resources
from canen_db.models import runs
from canen_db.store import disk
from canen_db.store.database import Database, DatabaseLocked

# While the file is locked, storing is tried briefly and at intervals, so that jobs keep starting.
_LOCK_TIMEOUT_SECONDS, _RETRY_SECONDS = 0.2, 1.0
# Long enough for another program to store one model.
_READ_TIMEOUT_SECONDS = 2
_WARNING_AFTER_SECONDS = 5


@dataclass
class BatchResult:
    n_trained: int = 0
    # By content: why a job failed, and why a job had nothing to train.
    failures: dict[str, str] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)


def run_jobs(
    db: Database,
    jobs: Sequence[Job],
    resources: Resources,
    cluster: Workers | None,
    in_threads: bool = False,
) -> BatchResult:
    """Train and store models, on the cluster or else here. A job that fails stops no other."""
    result = BatchResult(failures=too_large(jobs, resources))
    if not (jobs := [job for job in jobs if job.content not in result.failures]):
        return result
    with ExitStack() as stack:
        pending = stack.enter_context(PendingModels(db))
        workers = cluster or stack.enter_context(_this_machine(db, jobs, resources, in_threads))
        try:
            with db.console.bars() as bars:
                batch = Batch(db, pending, TrainingProgress(jobs, bars, db.console), result)
                batch.run(Dispatcher(jobs, workers, resources.workers, db.console))
        except KeyboardInterrupt:
            db.console.note("Stopped. Finished models are kept. Run the same command to go on.")
            raise
    return result


def too_large(jobs: Sequence[Job], resources: Resources) -> dict[str, str]:
    """Return a message for each content that would not fit in the memory that the user allows."""
    return {
        job.content: f"It needs about {format_bytes(memory_of([job]))}. Allow more with --memory."
        for job in jobs
        if resources.memory_limit and memory_of([job]) > resources.memory_limit
    }


def _this_machine(
    db: Database, jobs: Sequence[Job], resources: Resources, in_threads: bool
) -> AbstractContextManager[Workers]:
    if (cores_per_job := loky.cpu_count() // len(jobs)) > resources.threads:
        db.console.note(
            f"Some cores will be idle. --threads {cores_per_job} would be faster, but not "
            "reproducible."
        )
    budget = resources.local_memory()
    if (largest := max(memory_of([job]) for job in jobs)) > budget:
        db.console.warn(
            f"The largest model needs about {format_bytes(largest)} of memory, and "
            f"{format_bytes(budget)} is available. It will train alone."
        )
    return executors.on_this_machine(min(resources.local_workers(), len(jobs)), budget, in_threads)


class Batch:
    def __init__(
        self, db: Database, pending: PendingModels, progress: TrainingProgress, result: BatchResult
    ) -> None:
        self._db, self._pending, self._progress, self._result = db, pending, progress, result
        self._unstored: list[Job] = []
        self._next_attempt = 0.0
        self._locked_since: float | None = None

    def run(self, dispatcher: Dispatcher) -> None:
        try:
            dispatcher.start(self._claim)
            while dispatcher.is_busy:
                ended = dispatcher.collect()
                # Storing takes a while, so the free cores get their next jobs first.
                dispatcher.start(self._claim)
                for job, future in ended:
                    self._end(job, future)
                self._progress.update(dispatcher.running)
                self._store_unless_locked()
        finally:
            dispatcher.stop()
        self._store(self._db.without_timeout())

    def _claim(self, job: Job) -> Claim:
        if not self._pending.claim(job.content):
            self._db.console.warn_once(
                "Another program is training some of the same models. Sharing the work."
            )
            return Claim.LATER
        # The pending file is looked for first, because it is deleted only after it is stored.
        if _is_finished(job):
            self._unstored.append(job)
        elif self._is_answered(job):
            self._progress.count_done()
        else:
            return Claim.NOW
        self._pending.release(job.content)
        self._progress.end(job, was_trained=False)
        return Claim.NEVER

    def _is_answered(self, job: Job) -> bool:
        timeout = _LOCK_TIMEOUT_SECONDS if self._locked_since else _READ_TIMEOUT_SECONDS
        with suppress(DatabaseLocked), self._db.with_timeout(timeout).read() as con:
            return job.content in runs.answered_contents(con)
        # At worst, the model is trained twice and stored once.
        return False

    def _end(self, job: Job, future: JobFuture) -> None:
        try:
            with disk.explain_if_full(self._db.path.parent):
                reason = future.result()
        except disk.DiskFull:
            raise  # Every other job would train to its end, and then fail in the same way.
        except Exception as error:
            self._fail(job, error)
            self._progress.end(job, was_trained=False)
        else:
            self._unstored.append(job)
            if reason:
                self._result.reasons[job.content] = reason
            else:
                self._result.n_trained += 1
            self._progress.end(job, was_trained=not reason)
        # A lock is an open file, and hundreds of models may be waiting. Any program may store it.
        self._pending.release(job.content)

    def _fail(self, job: Job, error: Exception) -> None:
        self._result.failures[job.content] = _explain(error)
        self._progress.count_done()
        self._db.console.warn(f"{job.label} failed: {_explain(error)}")

    def _store_unless_locked(self) -> None:
        if time.monotonic() < self._next_attempt:
            return
        try:
            self._store(self._db.with_timeout(_LOCK_TIMEOUT_SECONDS))
            self._locked_since = None
        except DatabaseLocked as locked:
            self._next_attempt = time.monotonic() + _RETRY_SECONDS
            self._locked_since = self._locked_since or time.monotonic()
            if time.monotonic() - self._locked_since > _WARNING_AFTER_SECONDS:
                self._db.console.warn_once(
                    f"{self._db.path.name} is locked by {locked.holder}. Training goes on, and "
                    f"finished models wait in {self._pending.folder.name}."
                )

    def _store(self, db: Database) -> None:
        for job in list(self._unstored):
            reason = self._result.reasons.get(job.content)
            try:
                with db.write() as con:
                    if reason:
                        runs.store_reason(con, job.content, reason)
                    else:
                        job_output.store(con, job)
            except (DatabaseLocked, disk.DiskFull):
                raise
            except (CanenError, FileNotFoundError) as error:
                self._fail(job, error)
            else:
                self._pending.discard(job.content)
                self._progress.count_done(f"{'No model for' if reason else 'Stored'} {job.label}")
            self._unstored.remove(job)


def _is_finished(job: Job) -> bool:
    """Return whether an earlier command left the whole model in the pending folder."""
    try:
        job_output.read(job)
    except (FileNotFoundError, pa.ArrowInvalid):
        return False
    return True


def _explain(error: Exception) -> str:
    if isinstance(error, CanenError):
        return str(error)
    if isinstance(error, BrokenExecutor):
        return f"Its worker died {MAX_ATTEMPTS} times, perhaps from a lack of memory."
    if isinstance(error, MemoryError):
        return "Its worker ran out of memory. Try again with fewer --workers."
    return f"{type(error).__name__}: {first_line(error)}"
