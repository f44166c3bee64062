"""What the benchmarks share: the real data, and clocks."""

import os
import platform
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from canen_db import Corpus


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


def congress(folder: Path) -> Corpus:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    corpus = Corpus(folder / "congress.duckdb", quiet=True)
    corpus.ingest(data_folder() / "tweets" / "congress.parquet")
    return corpus
