"""The cores, memory or cluster that training may use."""

import re
from dataclasses import dataclass
from pathlib import Path

from canen_db.base.checks import check_number, option
from canen_db.base.errors import CanenError

# The rest of the free memory is left to the coordinating process and to other programs.
_SHARE_OF_FREE_MEMORY = 0.8


@dataclass(frozen=True)
class Resources:
    workers: int | None = option(None, "How many models train at once.", shown_default="cores")
    threads: int = option(1, "Threads for each model. Only 1 gives reproducible vectors.")
    # The limit applies to one machine, or to one Dask worker.
    memory: str | None = option(
        None,
        "The memory for the models in training, such as 8GB.",
        shown_default="80% of what is free",
    )
    scheduler: str | None = option(None, "Train on this Dask cluster.", metavar="ADDRESS")

    @classmethod
    def checked(
        cls, workers: int | None, threads: int, memory: str | None, scheduler: str | None
    ) -> "Resources":
        if workers is not None:
            workers = check_number("workers", workers, 1, 1024)
        if memory is not None:
            _parse_size(memory)
        return cls(workers, check_number("threads", threads, 1, 1024), memory, scheduler)

    @property
    def memory_limit(self) -> int | None:
        """The user's limit in bytes, if one was given."""
        return None if self.memory is None else _parse_size(self.memory)

    def local_workers(self) -> int:
        import loky

        return self.workers or max(int(loky.cpu_count()) // self.threads, 1)

    def local_memory(self) -> int:
        import psutil

        free = min([psutil.virtual_memory().available, *_cgroup_limits()])
        return self.memory_limit or int(free * _SHARE_OF_FREE_MEMORY)


def _parse_size(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mgt])(i?)b?", str(text).strip().lower())
    if not found or not float(found[1]):
        raise CanenError(f"memory is '{text}', not a size such as 8GB or 500MB.")
    return int(float(found[1]) * (1024 if found[3] else 1000) ** (2 + "mgt".index(found[2])))


def _cgroup_limits() -> list[int]:
    """Return the memory limits that a container or a batch system sets. psutil ignores them."""
    membership = Path("/proc/self/cgroup")
    limits = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, path = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for cgroup in (Path(path), *Path(path).parents):
            file = Path(f"/sys/fs/cgroup/{controllers}{cgroup}", name)
            if file.exists() and (limit := file.read_text().strip()).isdecimal():
                limits.append(int(limit))
    return limits
