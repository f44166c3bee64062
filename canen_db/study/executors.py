"""Running jobs side by side, with their progress shown."""

import os
import signal
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

import loky

from canen_db.errors import counted
from canen_db.reporter import Reporter, printable
from canen_db.train.engines import ENGINES
from canen_db.train.job import Job, run


def run_jobs(
    jobs: Sequence[Job], workers: int | None, reporter: Reporter
) -> Generator[tuple[Job, Future[str | None]], None, None]:
    """Run the jobs, largest first, and yield each as it ends. Closing this stops the rest."""
    if not jobs:
        return
    cores, threads = loky.cpu_count(), jobs[0].threads
    workers = min(workers or max(cores // threads, 1), len(jobs))
    if (spare := cores // len(jobs)) > threads:
        reporter.note(
            f"Some cores will be idle. --threads {spare} would be faster, but not reproducible."
        )
    jobs = sorted(jobs, key=lambda job: -job.subset.n_tokens)
    with _local(workers) as executor, reporter.bars() as bars:
        total = sum(job.subset.n_tokens for job in jobs)
        overall = bars.add_task(f"Starting the {jobs[0].engine} engine", total=total)
        if workers == 1:
            # Loading may compile, and Ctrl-C can stop that only in this thread.
            ENGINES[jobs[0].engine].load()
        tasks = {}
        running = {executor.submit(run, job): job for job in jobs}
        try:
            while running:
                ended, _ = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
                shares = {job: job.signals.progress for job in jobs}
                bars.update(
                    overall, completed=sum(shares[job] * job.subset.n_tokens for job in jobs)
                )
                for future, job in running.items():
                    if shares[job]:
                        if job not in tasks:
                            bars.update(
                                overall, description=f"Training {counted(len(jobs), 'model')}"
                            )
                            tasks[job] = bars.add_task(printable(f"  {job.label}"), total=1)
                        bars.update(tasks[job], completed=shares[job], visible=future not in ended)
                for future in ended:
                    yield running.pop(future), future
        finally:
            for job in running.values():
                job.signals.stop()


@contextmanager
def _local(workers: int) -> Iterator[Executor]:
    if workers == 1:
        threads = ThreadPoolExecutor(1)
        try:
            yield threads
        finally:
            threads.shutdown(cancel_futures=True)
        return
    # Unlike multiprocessing, loky does not run the user's script again in each worker, so scripts
    # and notebooks need no `if __name__ == "__main__"`.
    processes = loky.ProcessPoolExecutor(workers, initializer=_follow, initargs=(os.getpid(),))
    try:
        yield processes
    finally:
        processes.shutdown(kill_workers=True)


def _follow(coordinator: int) -> None:
    """Leave Ctrl-C to the coordinator, and exit if the coordinator dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == coordinator:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
