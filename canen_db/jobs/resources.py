"""What training may use: cores, memory, or a cluster."""

import re
from dataclasses import dataclass
from pathlib import Path

from canen_db.base.checks import check_number
from canen_db.base.errors import CanenError

# The rest of what is free is left to the coordinator and to other programs.
_SHARE_OF_FREE_MEMORY = 0.8


@dataclass(frozen=True)
class Resources:
    workers: int | None
    threads: int
    # The bytes that the models in training may take on one machine, or in one Dask worker.
    memory: int | None
    scheduler: str | None

    @classmethod
    def checked(
        cls, workers: int | None, threads: int, memory: str | None, scheduler: str | None
    ) -> "Resources":
        return cls(
            None if workers is None else check_number("workers", workers, 1, 1024),
            check_number("threads", threads, 1, 1024),
            None if memory is None else _parse_size(memory),
            scheduler,
        )

    def local_workers(self) -> int:
        import loky

        return self.workers or max(int(loky.cpu_count()) // self.threads, 1)

    def local_memory(self) -> int:
        import psutil

        free = min([psutil.virtual_memory().available, *_group_limits()])
        return self.memory or int(free * _SHARE_OF_FREE_MEMORY)


def _parse_size(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mgt])(i?)b?", str(text).strip().lower())
    if not found or not float(found[1]):
        raise CanenError(f"memory is '{text}', not a size such as 8GB or 500MB.")
    return int(float(found[1]) * (1024 if found[3] else 1000) ** (2 + "mgt".index(found[2])))


def _group_limits() -> list[int]:
    """Return the limits that a container or a batch system sets, which psutil does not see."""
    membership = Path("/proc/self/cgroup")
    limits = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, path = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for group in (Path(path), *Path(path).parents):
            file = Path(f"/sys/fs/cgroup/{controllers}{group}", name)
            if file.exists() and (limit := file.read_text().strip()).isdecimal():
                limits.append(int(limit))
    return limits
