"""The progress of training, as bars in a terminal and as lines in a log."""

import time
from collections.abc import Sequence

from rich.progress import Progress, TaskID

from canen_db.base.console import Console, printable
from canen_db.base.wording import format_duration
from canen_db.jobs.job import Job

_MAX_BARS = 16


class TrainingProgress:
    def __init__(self, jobs: Sequence[Job], bars: Progress, console: Console) -> None:
        self._bars, self._console = bars, console
        self._n_jobs, self._n_done = len(jobs), 0
        self._left = {job.content: job.work for job in jobs}
        self._total = sum(self._left.values())
        self._overall = bars.add_task(f"Starting the {jobs[0].engine} engine", total=self._total)
        self._job_bars: dict[str, TaskID] = {}
        self._started = time.monotonic()
        self._trained = self._in_progress = 0.0

    def update(self, running: Sequence[Job]) -> None:
        shares = {job: share for job in running if (share := job.signals.progress)}
        self._in_progress = sum(share * job.work for job, share in shares.items())
        done = self._total - sum(self._left.values()) + self._in_progress
        if done:
            label = f"Training ({self._n_done:,} of {self._n_jobs:,} done)"
            self._bars.update(self._overall, description=label, completed=done)
        for content in self._job_bars.keys() - {job.content for job in shares}:
            self._bars.remove_task(self._job_bars.pop(content))
        for job, share in list(shares.items())[:_MAX_BARS]:
            if job.content not in self._job_bars:
                self._job_bars[job.content] = self._bars.add_task(
                    printable(f"  {job.label}"), total=1
                )
            self._bars.update(self._job_bars[job.content], completed=share)

    def end(self, job: Job, was_trained: bool) -> None:
        work = self._left.pop(job.content)
        if was_trained:
            self._trained += work

    def count_done(self, message: str | None = None) -> None:
        """Count a job as done. Where there are no bars, log the message and the time left."""
        self._n_done += 1
        if message is None or not self._bars.disable:
            return
        work_left = max(sum(self._left.values()) - self._in_progress, 0)
        rate = (self._trained + self._in_progress) / (time.monotonic() - self._started)
        left = f", about {format_duration(work_left / rate)} left" if work_left and rate else ""
        self._console.note(f"{message} ({self._n_done:,} of {self._n_jobs:,}{left}).")
