"""Which job starts next, and where: the largest that fits, on the site with the most room."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from time import sleep

from canen_db.base.console import Console
from canen_db.base.errors import CanenError
from canen_db.base.wording import in_bytes
from canen_db.jobs.job import Job, run

MOST_TRIES = 3
_SECONDS_A_TICK = 0.2

Ending = Future[str | None]


@dataclass(frozen=True)
class Worker:
    """This machine, or one worker of a cluster."""

    name: str
    slots: int
    memory: int
    executor: Executor = field(compare=False)
    # Whether a job that needs more memory must not even be tried here.
    is_strict: bool = False


# Gives the sites that there are now.
Workers = Callable[[], Sequence[Worker]]


class Claim(Enum):
    NOW = auto()
    LATER = auto()
    NEVER = auto()


def largest_first(jobs: Iterable[Job]) -> list[Job]:
    return sorted(jobs, key=lambda job: -job.work)


def memory_of(jobs: Sequence[Job]) -> int:
    """Return what jobs take side by side. Those of one spool share the system's cache of it."""
    spools = {job.subset.spool: job.subset.spool_bytes for job in jobs}
    return sum(job.memory for job in jobs) + sum(spools.values())


def place(job: Job, loads: Mapping[Worker, Sequence[Job]]) -> Worker | None:
    """Return a site with room for the job. One too large for any may try the roomiest, alone."""
    roomiest = max((site.memory for site in loads), default=0)
    spare = {
        site: site.memory - memory_of([*jobs, job])
        for site, jobs in loads.items()
        if len(jobs) < site.slots
    }
    able = [
        site
        for site in spare
        if spare[site] >= 0 or (site.memory == roomiest and not loads[site] and not site.is_strict)
    ]
    return max(able, key=spare.__getitem__, default=None)


class Dispatcher:
    def __init__(
        self, jobs: Iterable[Job], sites: Workers, most_at_once: int | None, console: Console
    ) -> None:
        self._waiting = largest_first(jobs)
        self._sites, self._most_at_once, self._console = sites, most_at_once, console
        self._running: dict[Ending, tuple[Job, str]] = {}
        self._tries: Counter[str] = Counter()
        self._known: Sequence[Worker] = ()

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._running)

    @property
    def running(self) -> list[Job]:
        return [job for job, _ in self._running.values()]

    def start(self, turn_of: Callable[[Job], Claim]) -> None:
        """Start all that fits. `turn_of` has the last word on each job that does."""
        self._known = self._sites() if self._waiting else self._known
        loads = {
            site: [job for job, name in self._running.values() if name == site.name]
            for site in self._known
        }
        for job in list(self._waiting):
            is_full = all(len(jobs) >= site.slots for site, jobs in loads.items())
            if is_full or len(self._running) == self._most_at_once:
                return
            if not (site := place(job, loads)) or (turn := turn_of(job)) is Claim.LATER:
                continue
            self._waiting.remove(job)
            if turn is Claim.NOW:
                job.signals.reset()
                self._tries[job.content] += 1
                self._running[site.executor.submit(run, job)] = (job, site.name)
                loads[site].append(job)

    def collect(self) -> list[tuple[Job, Ending]]:
        """Wait a moment, and return the jobs that ended. One whose worker died is tried again."""
        if not self._running:
            # Not before now, since a larger worker might have come.
            if refused := self._refuse_too_large():
                return refused
            sleep(_SECONDS_A_TICK)
        ended = []
        for future in wait(self._running, _SECONDS_A_TICK, FIRST_COMPLETED).done:
            job, _ = self._running.pop(future)
            is_lost = isinstance(future.exception(), BrokenExecutor)
            if is_lost and self._tries[job.content] < MOST_TRIES:
                self._console.warn(f"Lost the worker of {job.label}, which will start again.")
                # Workers are mostly killed for want of memory.
                room = self._roomiest() - job.subset.spool_bytes
                again = replace(job, memory=max(job.memory, min(2 * job.memory, room)))
                self._waiting = largest_first([*self._waiting, again])
            else:
                ended.append((job, future))
        return ended

    def _roomiest(self) -> int:
        return max((site.memory for site in self._known), default=0)

    def _refuse_too_large(self) -> list[tuple[Job, Ending]]:
        idle: dict[Worker, list[Job]] = {site: [] for site in self._known}
        refused = []
        for job in [job for job in self._waiting if idle and not place(job, idle)]:
            self._waiting.remove(job)
            ending: Ending = Future()
            ending.set_exception(
                CanenError(
                    f"It needs about {in_bytes(memory_of([job]))}, and no worker has over "
                    f"{in_bytes(self._roomiest())} to give. Start one with a higher --memory-limit."
                )
            )
            refused.append((job, ending))
        return refused

    def stop(self) -> None:
        for job in self.running:
            job.signals.stop()
