"""Training one model. A job needs a spool and no database, so it can run in any process."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.engines import divergence
from canen_db.engines.params import Params
from canen_db.engines.registry import ENGINES
from canen_db.jobs import job_output
from canen_db.spool import joined_phrases
from canen_db.spool.reader import SpooledSelection
from canen_db.spool.streamer import Streamer


@dataclass(frozen=True)
class Signals:
    """A small shared file with two numbers: the job's progress, and whether it is to stop."""

    path: Path

    def reset(self) -> None:
        self.path.write_bytes(bytes(16))

    def _numbers(self) -> np.memmap:
        return np.memmap(self.path, np.float64, "r+")

    @property
    def progress(self) -> float:
        return float(self._numbers()[0])

    def advance(self, share: float) -> None:
        numbers = self._numbers()
        if numbers[1]:
            raise CanenError("Training was stopped.")
        numbers[0] += share

    def stop(self) -> None:
        self._numbers()[1] = 1


@dataclass(frozen=True)
class Job:
    label: str
    content: str
    subset: SpooledSelection
    engine: str
    params: Params
    seed: int
    threads: int
    # An estimate of its process's peak memory in bytes, without the spool.
    memory: int
    # Where the finished model goes.
    output: Path
    # Whether it trains a matrix of word vectors for each group that the spool records.
    is_joint: bool = False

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

    def poll() -> None:
        job.signals.advance(0)

    subset, found = job.subset, None
    with tempfile.TemporaryDirectory(dir=subset.spool, ignore_cleanup_errors=True) as folder:
        if job.params.phrases:
            thresholds = job.params.phrase_thresholds
            subset, found = joined_phrases.with_phrases(subset, thresholds, Path(folder), poll)
        yield Streamer(subset, job.seed, job.params.min_count, poll), found


def run(job: Job) -> str | None:
    """Train the model and write it to job.output, or return why there is nothing to train."""
    ENGINES[job.engine].load()  # Before the clock starts.
    started = time.perf_counter()
    with text_of(job) as (streamer, phrases):
        vectors = _train(job, streamer)
        if isinstance(vectors, str):
            return vectors
        job_output.write(job, streamer, vectors, phrases, time.perf_counter() - started)
    return None


def _train(job: Job, streamer: Streamer) -> np.ndarray | str:
    engine, signals = ENGINES[job.engine], job.signals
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

    def advance(n_tokens: int) -> None:
        signals.advance(n_tokens / total)

    try:
        if job.is_joint:
            train_jointly, groups = engine.load_joint(), streamer.tweets.groups()
            vectors = train_jointly(streamer, groups, job.params, job.seed, job.threads, advance)
        else:
            vectors = engine.load()(streamer, job.params, job.seed, job.threads, advance)
    except divergence.NothingLearned as reason:
        return str(reason.args[0])  # It is stored, so it must not be reworded for the caller.
    if not np.isfinite(vectors).all():
        raise divergence.diverged(job.params)
    return vectors
