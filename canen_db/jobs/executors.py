"""Where jobs run: in this process, in worker processes, or on a cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import loky

from canen_db.base.console import Console
from canen_db.base.errors import CanenError
from canen_db.engines.registry import ENGINES
from canen_db.jobs.dispatch import Worker, Workers
from canen_db.jobs.job import Job
from canen_db.jobs.resources import Resources

# Otherwise every worker's libraries would start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")


@contextmanager
def on_cluster(resources: Resources, console: Console) -> Iterator[Workers | None]:
    """Connect to the scheduler, if one is named, and yield its workers."""
    if resources.scheduler is None:
        yield None
        return
    try:
        from canen_db.jobs.dask_cluster import Cluster
    except ModuleNotFoundError as error:
        raise CanenError(
            "A cluster needs Dask. Install canen-db with its extra: pip install '.[cluster]'"
        ) from error
    with Cluster(resources, console) as cluster:
        yield cluster.workers


@contextmanager
def on_this_machine(slots: int, memory: int, in_threads: bool = False) -> Iterator[Workers]:
    """Threads start sooner than processes, but suit only an engine that releases the GIL."""
    executor = _ThisProcess(slots) if slots == 1 or in_threads else Processes()
    worker = Worker("this machine", slots, memory, executor)
    try:
        yield lambda: [worker]
    finally:
        executor.shutdown()


class _ThisProcess(ThreadPoolExecutor):
    def submit(self, work: Callable[[Job], Any], job: Job) -> Future[Any]:  # type: ignore[override]
        # Loading may compile, and Ctrl-C can stop that only in the main thread.
        ENGINES[job.engine].load()
        return super().submit(work, job)


class Processes(Executor):
    """A process for each job that is running. If one dies, the other jobs go on."""

    def __init__(self) -> None:
        self._last_jobs: dict[Executor, Future[Any]] = {}

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        for pool in [pool for pool, last in self._last_jobs.items() if last.done()]:
            with suppress(BrokenExecutor):
                self._last_jobs[pool] = pool.submit(work, *args, **kwargs)
                return self._last_jobs[pool]
            del self._last_jobs[pool]
        # Unlike multiprocessing, loky does not run the user's script again in each worker, so
        # scripts and notebooks need no `if __name__ == "__main__"`.
        pool = loky.ProcessPoolExecutor(
            1, initializer=_exit_with, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        with _ctrl_c_blocked():
            self._last_jobs[pool] = pool.submit(work, *args, **kwargs)
        return self._last_jobs[pool]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for pool in self._last_jobs:
            pool.shutdown(kill_workers=True)  # type: ignore[call-arg]


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A process started inside this block ignores Ctrl-C while it loads Python."""
    if os.name != "posix":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _exit_with(coordinator: int) -> None:
    """Leave Ctrl-C to the coordinator, and exit if the coordinator dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if os.name == "posix":
            while os.getppid() == coordinator:
                time.sleep(0.2)
        else:
            import psutil

            with suppress(psutil.NoSuchProcess):
                psutil.Process(coordinator).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
