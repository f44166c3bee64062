"""Running jobs on the workers of a Dask cluster, which share no files with this process.

Each job has a thread here. It sends the worker the job's part of the spool, passes on its progress,
and fetches the model. All of that goes through the scheduler, in chunks.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath
from typing import Any, Self, cast

from distributed import Client, KilledWorker

from canen_db import __version__
from canen_db.base.console import Console
from canen_db.base.errors import CanenError, first_line
from canen_db.jobs.dask_worker import JobFolder, run_in_folder
from canen_db.jobs.dispatch import Worker
from canen_db.jobs.job import Job
from canen_db.jobs.job_output import open_draft
from canen_db.jobs.planning import MAX_REQUESTS
from canen_db.jobs.resources import Resources
from canen_db.spool import reader
from canen_db.store.disk import DiskFull

_SECONDS_TO_CONNECT = 10
_POLL_SECONDS = 0.5
# Dask pauses a worker that passes this share of its memory limit.
_SHARE_OF_LIMIT = 0.8

_CLIENT_LOG = logging.getLogger("distributed.client")

Work = Callable[[Job], str | None]


class Cluster:
    def __init__(self, resources: Resources, console: Console) -> None:
        self._resources, self._console = resources, console
        try:
            self.client = Client(resources.scheduler, timeout=_SECONDS_TO_CONNECT, name="canen-db")
        except (OSError, ValueError, TypeError) as error:
            raise CanenError(
                f"No Dask scheduler answers at '{resources.scheduler}' ({first_line(error)}). "
                "Give the address that `dask scheduler` prints, such as tcp://host:8786."
            ) from error
        _CLIENT_LOG.addFilter(_is_no_traceback)
        self.threads = ThreadPoolExecutor(MAX_REQUESTS)
        # For each worker that is running but cannot train, the reason.
        self.unfit: dict[str, str] = {}
        self._workers: dict[str, Any] = {}
        # When the scheduler had last heard from each worker that lost a job.
        self._last_heard: dict[str, float] = {}
        self._last_poll = -_POLL_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.threads.shutdown()
        self.client.close()
        _CLIENT_LOG.removeFilter(_is_no_traceback)

    def scheduler_info(self, refresh: bool = False) -> dict[str, Any]:
        if refresh or time.monotonic() - self._last_poll >= _POLL_SECONDS:
            try:
                if self.client.status != "running":
                    raise ConnectionError(self.client.status)
                self._workers = self.client.scheduler_info(n_workers=-1)["workers"]
            except (OSError, CancelledError) as error:
                raise CanenError(
                    f"Lost the Dask scheduler at {self._resources.scheduler}. Finished models are "
                    "kept: start it again, and run the same command."
                ) from error
            self._last_poll = time.monotonic()
        return self._workers

    def suspend(self, address: str) -> None:
        """Give a worker no job until its next heartbeat.

        A dead worker stays on the scheduler's list for a while, and would use up a job's attempts.
        """
        if about := self.scheduler_info(refresh=True).get(address):
            self._last_heard[address] = about["last_seen"]

    def workers(self) -> list[Worker]:
        workers, unfit = self.scheduler_info(), dict(self.unfit)
        if workers and workers.keys() <= unfit.keys():
            raise CanenError(f"No Dask worker can train. {unfit[next(iter(workers))]}")
        waiting = [] if workers else ["The cluster has no workers. Waiting for one."]
        for message in [*waiting, *unfit.values()]:
            self._console.warn_once(message)
        return [
            Worker(
                address,
                max(about["nthreads"] // self._resources.threads, 1),
                self._resources.memory_limit
                or int(_SHARE_OF_LIMIT * (about["memory_limit"] or 2**62)),
                _DaskExecutor(self, address),
                is_strict=True,  # Dask kills a worker that passes its limit.
            )
            for address, about in workers.items()
            if address not in unfit and about["last_seen"] > self._last_heard.get(address, 0)
        ]


class _DaskExecutor(Executor):
    def __init__(self, cluster: Cluster, address: str) -> None:
        self._cluster, self._address = cluster, address

    def submit(self, work: Work, job: Job) -> Future[str | None]:  # type: ignore[override]
        return self._cluster.threads.submit(self._run_or_suspend, work, job)

    def _run_or_suspend(self, work: Work, job: Job) -> str | None:
        try:
            return self._run(work, job)
        except BrokenExecutor:
            self._cluster.suspend(self._address)
            raise

    def _run(self, work: Work, job: Job) -> str | None:
        portable = job.moved(cast(Path, PurePosixPath()))
        with ExitStack() as cleanup:
            actor = self._create_folder(job, cleanup)
            for name, chunk in reader.excerpt(job.subset):
                self._call(job, actor, "append", name, chunk)
            folder = self._call(job, actor, "open_job", portable)
            task = self._submit(cleanup, run_in_folder, folder, work, portable)
            while not self._poll(job, task):
                share = self._call(job, actor, "progress", job.signals.path.name)
                job.signals.advance(share - job.signals.progress)
            # This fails if the worker has been started again under its old address.
            self._call(job, actor, "progress", job.signals.path.name)
            if reason := self._result(task):
                return str(reason)
            with open_draft(job) as file:
                while chunk := self._call(job, actor, "read", job.output.name, file.tell()):
                    file.write(chunk)
        return None

    def _create_folder(self, job: Job, cleanup: ExitStack) -> Any:
        opening = self._submit(cleanup, JobFolder, __version__, actor=True)
        while not self._poll(job, opening):
            pass
        if opening.status == "error":
            raise self._unfit(
                f"{first_line(opening.exception())}. It and the scheduler need canen-db "
                f"{__version__}, with the cluster extra."
            )
        return self._result(opening)

    def _submit(self, cleanup: ExitStack, *call: Any, actor: bool = False) -> Any:
        client = self._cluster.client
        future = client.submit(*call, workers=[self._address], pure=False, actor=actor)
        cleanup.callback(_cancel, future)
        return future

    def _call(self, job: Job, actor: Any, method: str, *arguments: object) -> Any:
        try:
            answer = getattr(actor, method)(*arguments)
            while not self._poll(job, answer):
                pass
            return self._result(answer)
        except (OSError, RuntimeError) as error:
            raise BrokenExecutor(self._address) from error

    def _poll(self, job: Job, future: Any) -> bool:
        """Wait a moment for a future. Raise if the job is to stop, or its worker has gone."""
        job.signals.advance(0)
        if self._address not in self._cluster.scheduler_info():
            raise BrokenExecutor(self._address)
        with suppress(Exception):  # `_result` raises it again.
            future.result(_POLL_SECONDS)
        return bool(future.done())

    def _result(self, future: Any) -> Any:
        try:
            return future.result(_SECONDS_TO_CONNECT)
        except DiskFull as error:
            raise self._unfit("its disk is full.") from error
        except (CancelledError, TimeoutError, KilledWorker) as error:
            raise BrokenExecutor(self._address) from error

    def _unfit(self, why: str) -> BrokenExecutor:
        # Otherwise it would fail one job after another while the healthy workers are busy.
        self._cluster.unfit[self._address] = f"The worker {self._address} is left out: {why}"
        return BrokenExecutor(self._address)


def _is_no_traceback(record: logging.LogRecord) -> bool:
    """Hide Dask's traceback for a lost scheduler, which gets a clearer error here."""
    return not record.exc_info


def _cancel(future: Any) -> None:
    with suppress(Exception):  # The scheduler may have gone, and then so has the task.
        future.cancel(force=True)
