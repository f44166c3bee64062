"""Training one model. A job needs a spool and no database, so it can run in any process."""

import json
import os
import platform
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
import pyarrow as pa

from canen_db import __version__
from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.engines import divergence
from canen_db.engines.params import Params
from canen_db.engines.registry import ENGINES
from canen_db.models.vectors import as_table
from canen_db.spool import joined_phrases
from canen_db.spool.reader import SpooledSelection
from canen_db.spool.streamer import Streamer


@dataclass(frozen=True)
class Signals:
    """A tiny shared file: a job reports its progress in it, and is told there to stop."""

    path: Path

    def reset(self) -> None:
        self.path.write_bytes(bytes(16))

    def _cells(self) -> np.memmap:
        return np.memmap(self.path, np.float64, "r+")

    @property
    def progress(self) -> float:
        return float(self._cells()[0])

    def advance(self, share: float) -> None:
        cells = self._cells()
        if cells[1]:
            raise CanenError("Training was stopped.")
        cells[0] += share

    def stop(self) -> None:
        self._cells()[1] = 1


@dataclass(frozen=True)
class Job:
    label: str
    content: str
    subset: SpooledSelection
    engine: str
    params: Params
    seed: int
    threads: int
    # An estimate of the most bytes that its process will hold, the spool aside.
    memory: int
    # Where the finished model goes, as an Arrow file with its provenance in the metadata.
    output: Path

    @property
    def work(self) -> int:
        return self.subset.n_tokens * self.params.epochs

    @property
    def signals(self) -> Signals:
        return Signals(self.subset.spool / f"{self.content}.signals")

    def moved(self, folder: Path) -> "Job":
        """Return the same job with its spool and its output in one other folder."""
        subset = replace(self.subset, bitmap=folder / self.subset.bitmap.name)
        return replace(self, subset=subset, output=folder / self.output.name)


@contextmanager
def text_of(job: Job) -> Iterator[tuple[Streamer, pl.DataFrame | None]]:
    """Yield the text to train on, and the phrases that are joined in it, if any are asked for."""

    def pause() -> None:
        job.signals.advance(0)

    subset, found = job.subset, None
    with tempfile.TemporaryDirectory(dir=subset.spool, ignore_cleanup_errors=True) as folder:
        if job.params.phrases:
            thresholds = job.params.phrase_thresholds
            subset, found = joined_phrases.with_phrases(subset, thresholds, Path(folder), pause)
        yield Streamer(subset, job.seed, job.params.min_count, pause), found


def run(job: Job) -> str | None:
    """Train the model and write it to job.output, or return why there is nothing to train."""
    ENGINES[job.engine].load()  # Before the clock starts.
    started = time.perf_counter()
    with text_of(job) as (streamer, phrases):
        vectors = _train(job, streamer)
        if isinstance(vectors, str):
            return vectors
        _save(job, streamer, vectors, phrases, time.perf_counter() - started)
    return None


def _train(job: Job, streamer: Streamer) -> np.ndarray | str:
    train, signals = ENGINES[job.engine].load(), job.signals
    if not streamer.words:
        sizes = {"tweet": job.subset.n_tweets, "document": job.subset.n_documents}
        size = " and ".join(counted(n, noun) for noun, n in sizes.items() if n)
        return (
            f"no word reaches the minimum count of {job.params.min_count} in its {size} "
            f"(the highest count is {streamer.highest_count})"
        )
    if not any(len(ranks) >= len(bounds) for ranks, bounds in streamer.batches(0)):
        return "no sentence has two words that reach the minimum count, so nothing can be learned"
    total = streamer.n_tokens * job.params.epochs
    try:
        vectors = train(
            streamer, job.params, job.seed, job.threads, lambda n: signals.advance(n / total)
        )
    except divergence.NothingLearned as reason:
        return str(reason)
    if not np.isfinite(vectors).all():
        raise divergence.diverged(job.params)
    return vectors


def _save(
    job: Job, streamer: Streamer, vectors: np.ndarray, phrases: pl.DataFrame | None, seconds: float
) -> None:
    libraries = (ENGINES[job.engine].library, "nltk", "numpy", "duckdb")
    versions = {name: version(name) for name in libraries}
    provenance = {
        "seconds": seconds,
        "threads": job.threads,
        "versions": {"canen-db": __version__, "python": platform.python_version(), **versions},
    }
    metadata = {"provenance": json.dumps(provenance).encode()}
    if phrases is not None:
        plain = pl.CompatLevel.oldest()
        metadata["phrases"] = phrases.write_ipc_stream(None, compat_level=plain).getvalue()
    table = as_table(streamer.words, streamer.counts, vectors).replace_schema_metadata(metadata)
    with delivered(job) as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


@contextmanager
def delivered(job: Job) -> Iterator[BinaryIO]:
    """Yield a file that becomes the job's output once all of it is safe on disk."""
    draft = job.signals.path.with_suffix(".draft")
    with draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    draft.replace(job.output)
