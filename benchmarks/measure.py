"""What the benchmarks share: the real data, and clocks."""

import multiprocessing
import os
import platform
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from canen_db import Corpus

T = TypeVar("T")

# The `canen` command, whether or not it is on the path.
CANEN = [sys.executable, "-c", "from canen_db.cli import main; main()"]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


def cost(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Cost(time.perf_counter() - wall, time.process_time() - cpu)


def data_folder() -> Path:
    if not (folder := os.environ.get("CANEN_TEST_DATA")):
        sys.exit("Set CANEN_TEST_DATA to the folder that holds tweets/congress.parquet.")
    return Path(folder)


def in_own_process(work: Callable[..., T], *arguments: object) -> tuple[T, int]:
    """Return what the work returns in a new process, and that process's peak memory in bytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., T], *arguments: object) -> tuple[T, int]:
    # Unlike getrusage, Linux's own figure leaves out what the parent had used.
    result = work(*arguments)
    status = Path("/proc/self/status").read_text()
    return result, int(status.partition("VmHWM:")[2].split()[0]) * 1024


def describe_machine() -> None:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")


def congress(folder: Path) -> Corpus:
    describe_machine()
    corpus = Corpus(folder / "congress.duckdb", quiet=True)
    corpus.ingest(data_folder() / "tweets" / "congress.parquet")
    return corpus
