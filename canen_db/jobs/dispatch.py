"""Which job starts next, and where: the largest that fits, on the worker with most free memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from time import sleep

from canen_db.base.console import Console
from canen_db.base.errors import CanenError
from canen_db.base.wording import format_bytes
from canen_db.jobs.job import Job, run

MAX_ATTEMPTS = 3
_POLL_SECONDS = 0.2

# A job returns None, or the reason why there is nothing to train.
JobFuture = Future[str | None]


@dataclass(frozen=True)
class Worker:
    """This machine, or one worker of a cluster."""

    name: str
    slots: int
    memory: int
    executor: Executor = field(compare=False)
    # Whether a job that needs more memory than this must not even be tried here.
    is_strict: bool = False


# Returns the workers that are available now.
Workers = Callable[[], Sequence[Worker]]


class Claim(Enum):
    """When this program should train a job. Another may be training it, or have done so."""

    NOW = auto()
    LATER = auto()
    NEVER = auto()


def largest_first(jobs: Iterable[Job]) -> list[Job]:
    return sorted(jobs, key=lambda job: -job.work)


def memory_of(jobs: Sequence[Job]) -> int:
    """Return the memory that jobs need together. Jobs on one spool share its pages in memory."""
    spools = {job.subset.spool: job.subset.spool_bytes for job in jobs}
    return sum(job.memory for job in jobs) + sum(spools.values())


def place(job: Job, loads: Mapping[Worker, Sequence[Job]]) -> Worker | None:
    """Return a worker with room for the job. An oversized job runs alone on the largest."""
    most_memory = max((worker.memory for worker in loads), default=0)
    spare = {
        worker: worker.memory - memory_of([*jobs, job])
        for worker, jobs in loads.items()
        if len(jobs) < worker.slots
    }
    candidates = [
        worker
        for worker in spare
        if spare[worker] >= 0
        or (worker.memory == most_memory and not loads[worker] and not worker.is_strict)
    ]
    return max(candidates, key=spare.__getitem__, default=None)


class Dispatcher:
    def __init__(
        self, jobs: Iterable[Job], workers: Workers, max_running: int | None, console: Console
    ) -> None:
        self._waiting = largest_first(jobs)
        self._workers, self._max_running, self._console = workers, max_running, console
        self._running: dict[JobFuture, tuple[Job, str]] = {}
        self._attempts: Counter[str] = Counter()
        self._known: Sequence[Worker] = ()

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._running)

    @property
    def running(self) -> list[Job]:
        return [job for job, _ in self._running.values()]

    def start(self, claim: Callable[[Job], Claim]) -> None:
        """Start each waiting job that fits and that `claim` gives to this program."""
        self._known = self._workers() if self._waiting else self._known
        loads = {
            worker: [job for job, name in self._running.values() if name == worker.name]
            for worker in self._known
        }
        for job in list(self._waiting):
            is_full = all(len(jobs) >= worker.slots for worker, jobs in loads.items())
            if is_full or len(self._running) == self._max_running:
                return
            if not (worker := place(job, loads)) or (when := claim(job)) is Claim.LATER:
                continue
            self._waiting.remove(job)
            if when is Claim.NOW:
                job.signals.reset()
                self._attempts[job.content] += 1
                self._running[worker.executor.submit(run, job)] = (job, worker.name)
                loads[worker].append(job)

    def collect(self) -> list[tuple[Job, JobFuture]]:
        """Wait a moment, and return the jobs that ended. A job whose worker died is retried."""
        if not self._running:
            # Jobs are refused only now, because a larger worker might have joined meanwhile.
            if refused := self._refuse_too_large():
                return refused
            sleep(_POLL_SECONDS)
        ended = []
        for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
            job, _ = self._running.pop(future)
            is_lost = isinstance(future.exception(), BrokenExecutor)
            if is_lost and self._attempts[job.content] < MAX_ATTEMPTS:
                self._console.warn(f"Lost the worker of {job.label}, which will start again.")
                # The usual cause is a lack of memory, so the next attempt reserves more.
                room = self._max_memory() - job.subset.spool_bytes
                again = replace(job, memory=max(job.memory, min(2 * job.memory, room)))
                self._waiting = largest_first([*self._waiting, again])
            else:
                ended.append((job, future))
        return ended

    def _max_memory(self) -> int:
        return max((worker.memory for worker in self._known), default=0)

    def _refuse_too_large(self) -> list[tuple[Job, JobFuture]]:
        idle: dict[Worker, list[Job]] = {worker: [] for worker in self._known}
        refused = []
        for job in [job for job in self._waiting if idle and not place(job, idle)]:
            self._waiting.remove(job)
            future: JobFuture = Future()
            future.set_exception(
                CanenError(
                    f"It needs about {format_bytes(memory_of([job]))}, and no worker has over "
                    f"{format_bytes(self._max_memory())} to give. Start one with a higher "
                    "--memory-limit."
                )
            )
            refused.append((job, future))
        return refused

    def stop(self) -> None:
        for job in self.running:
            job.signals.stop()
