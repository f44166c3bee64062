"""Timing the first seconds of a job, to estimate the whole."""

import time
from contextlib import suppress
from dataclasses import dataclass

from canen_db.base.errors import CanenError
from canen_db.engines.registry import ENGINES
from canen_db.jobs.job import Job, text_of

SECONDS = 3.0


@dataclass(frozen=True)
class Trial:
    """Seconds per token of the selection: before training begins, and in each epoch."""

    before: float
    per_epoch: float


class _TimeIsUp(CanenError):
    pass


def time_job(job: Job) -> Trial | None:
    """Train for a few seconds and keep nothing. Return None if there was nothing to train."""
    train = ENGINES[job.engine].load()  # Before the clock starts.
    started = time.perf_counter()

    def advance(n_words: int) -> None:
        job.signals.advance(0)
        if n_words:
            marks.append((time.perf_counter(), marks[-1][1] + n_words))
            if marks[-1][0] - marks[1][0] > SECONDS:
                raise _TimeIsUp

    with text_of(job) as (streamer, _):
        # The time and the number of words read, at each report of progress.
        marks = [(time.perf_counter(), 0)]
        if streamer.words:
            with suppress(CanenError):
                train(streamer, job.params, job.seed, job.threads, advance)
        ended = time.perf_counter()
    if len(marks) == 1:
        return None
    # An engine reads ahead at first, so a long trial is timed from its middle. A short one may have
    # been read whole before any of it was learned.
    was_cut = marks[-1][1] < streamer.n_tokens * job.params.epochs and len(marks) > 2
    since, n_before = marks[len(marks) // 2] if was_cut else marks[0]
    until, n_after = marks[-1] if was_cut else (ended, marks[-1][1])
    per_word = (until - since) / (n_after - n_before)
    before = max(since - started - n_before * per_word, 0)
    return Trial(before / job.subset.n_tokens, per_word * streamer.n_tokens / job.subset.n_tokens)
