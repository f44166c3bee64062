"""Answering requests for models, training only what the database does not have."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from canen_db.errors import CanenError, counted
from canen_db.store.database import Database, first_line, value
from canen_db.study import executors, plan
from canen_db.train import runs
from canen_db.train.job import Job, Signals
from canen_db.train.params import check_number
from canen_db.train.runs import Prepared, Request


@dataclass
class _Outcomes:
    """What became of each content that was waiting."""

    trained: set[str] = field(default_factory=set)
    reasons: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


def train(db: Database, requests: list[Request], workers: int | None, threads: int) -> list[int]:
    """Return the id of each request's model. One that can have none is explained and left out."""
    check_number("workers", 1 if workers is None else workers, 1, 1024)
    check_number("threads", threads, 1, 1024)
    with db.read() as con:
        known = {key: run for key, run in runs.find_current(con).items() if run.is_answered}
    outcomes = _Outcomes()
    if unanswered := [request for request in requests if request.key not in known]:
        with db.scratch() as folder:
            prepared = plan.prepare(db, unanswered, folder)
            # Recorded before training, so that ids follow the order of asking, not of finishing.
            with db.write() as con:
                known |= {one.request.key: runs.record(con, one) for one in prepared}
            waiting = [one for one in prepared if not known[one.request.key].is_answered]
            outcomes = _train_waiting(db, waiting, folder, workers, threads)

    model_ids = []
    for request in requests:
        run = known[request.key]
        if reason := run.reason or outcomes.reasons.get(run.content):
            db.reporter.warn(f"No model for {request}: {reason}.")
        else:
            model_ids.append(run.model_id)
    if outcomes.failures:
        failed = counted(len(outcomes.failures), "model")
        raise CanenError(
            "\n".join([f"{failed} failed. Any others are stored.", *outcomes.failures])
        )
    if threads == 1:
        _warn_if_not_reproducible(db, model_ids)
    reused = len(model_ids) - len(outcomes.trained)
    db.reporter.note(
        f"Trained {counted(len(outcomes.trained), 'model')}"
        + (f"; {reused:,} needed no training, the same being stored already." if reused else ".")
    )
    return model_ids


def _warn_if_not_reproducible(db: Database, model_ids: list[int]) -> None:
    with db.read() as con:
        threaded = "select count(*) from models where threads > 1 and model_id in ?"
        if n_threaded := value(con, threaded, [model_ids]):
            db.reporter.warn(
                f"{counted(n_threaded, 'model')} here, trained earlier with several threads, "
                "cannot be reproduced exactly. For ones that can, give another --seed."
            )


def _train_waiting(
    db: Database, waiting: Sequence[Prepared], folder: Path, workers: int | None, threads: int
) -> _Outcomes:
    # Finished models wait here until they are stored, so that a crash or a held lock loses none.
    finished = db.path.with_name(f"{db.path.name}.finished")
    jobs: dict[Job, Prepared] = {}
    for content, one in {one.content: one for one in reversed(waiting)}.items():
        request, output = one.request, finished / f"{content}.parquet"
        how = (request.engine, request.params, request.seed, threads)
        jobs[Job(str(request), one.subset, *how, output, Signals(folder / content))] = one

    outcomes = _Outcomes()

    def store(job: Job) -> None:
        with db.write() as con:
            runs.store_embedding(con, jobs[job], job.output)
        job.output.unlink(missing_ok=True)

    for job in [job for job in jobs if job.output.exists()]:
        store(job)
        del jobs[job]
    with closing(executors.run_jobs(list(jobs), workers, db.reporter)) as ended:
        for job, future in ended:
            if error := future.exception():
                outcomes.failures.append(f"{job.label}: {_explain(error)}")
            elif reason := future.result():
                with db.write() as con:
                    runs.store_reason(con, jobs[job].content, reason)
                outcomes.reasons[jobs[job].content] = reason
            else:
                store(job)
                outcomes.trained.add(jobs[job].content)
                db.reporter.note(f"Stored {job.label}.")
    with suppress(OSError):
        finished.rmdir()
    return outcomes


def _explain(error: BaseException) -> str:
    if isinstance(error, CanenError):
        return str(error)
    if isinstance(error, MemoryError | BrokenExecutor):
        return "A worker was killed or ran out of memory. Try again with fewer --workers."
    return f"{type(error).__name__}: {first_line(error)}"
