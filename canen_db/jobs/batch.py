"""Seeing a batch of jobs through: each is claimed, trained, put on the shelf and stored."""

import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress

import pyarrow as pa

from canen_db.base.errors import CanenError, first_line
from canen_db.jobs.dispatch import MOST_TRIES, Claim, Dispatcher, Ending
from canen_db.jobs.job import Job
from canen_db.jobs.pending_models import PendingModels
from canen_db.jobs.progress import Display
from canen_db.models import runs
from canen_db.models.runs import PreparedRequest
from canen_db.store import disk
from canen_db.store.database import Database, DatabaseLocked

# A held file is waited for this long, and then left alone for a while, so that jobs keep starting.
_SECONDS_OF_PATIENCE, _SECONDS_OF_PEACE = 0.2, 1.0
_SECONDS_OF_ANOTHERS_WRITE = 2
_SECONDS_BEFORE_WARNING = 5


class Batch:
    def __init__(
        self,
        db: Database,
        prepared: Sequence[PreparedRequest],
        shelf: PendingModels,
        display: Display,
    ) -> None:
        self._db, self._shelf, self._display = db, shelf, display
        self._prepared = {one.content: one for one in prepared}
        # The jobs that have ended, each with the reason why it has no model, if it has none.
        self._unstored: dict[Job, str | None] = {}
        self._next_try = 0.0
        self._held_since: float | None = None
        self._said: set[str] = set()
        self.n_trained = 0
        # What went wrong, by content.
        self.failures: dict[str, str] = {}

    def run(self, dispatcher: Dispatcher) -> None:
        try:
            dispatcher.start(self._turn_of)
            while dispatcher.is_busy:
                ended = dispatcher.collect()
                # Storing takes a while, so the free cores get their next jobs first.
                dispatcher.start(self._turn_of)
                for job, ending in ended:
                    self._end(job, ending)
                self._display.update(dispatcher.running)
                self._store_if_free()
        finally:
            dispatcher.stop()
        self._store(self._db.waiting())

    def _turn_of(self, job: Job) -> Claim:
        if not self._shelf.claim(job.content):
            self._say_once("Another program is training some of the same models. Sharing the work.")
            return Claim.LATER
        # In this order, since a model leaves the shelf only after it is stored.
        if _is_finished(job):
            self._unstored[job] = None
        elif self._is_answered(job):
            self._display.settle()
        else:
            return Claim.NOW
        self._shelf.give_up(job.content)
        self._display.end(job, was_trained=False)
        return Claim.NEVER

    def _is_answered(self, job: Job) -> bool:
        patience = _SECONDS_OF_PATIENCE if self._held_since else _SECONDS_OF_ANOTHERS_WRITE
        with suppress(DatabaseLocked), self._db.waiting(patience).read() as con:
            return job.content in runs.answered_contents(con)
        # At worst it is trained twice, and stored once.
        return False

    def _end(self, job: Job, ending: Ending) -> None:
        try:
            with disk.explained(self._db.path.parent):
                reason = self._unstored[job] = ending.result()
        except disk.DiskFull:
            raise  # Every other job would train to its end, and fail there too.
        except Exception as error:
            self._fail(job, error)
            self._display.end(job, was_trained=False)
        else:
            self.n_trained += not reason
            self._display.end(job, was_trained=not reason)
        # Anyone may store it now. A claim is an open file, and hundreds may be waiting.
        self._shelf.give_up(job.content)

    def _fail(self, job: Job, error: Exception) -> None:
        self.failures[job.content] = _explain(error)
        self._display.settle()
        self._db.console.warn(f"{job.label} failed: {_explain(error)}")

    def _store_if_free(self) -> None:
        if time.monotonic() < self._next_try:
            return
        try:
            self._store(self._db.waiting(_SECONDS_OF_PATIENCE))
            self._held_since = None
        except DatabaseLocked as held:
            self._next_try = time.monotonic() + _SECONDS_OF_PEACE
            self._held_since = self._held_since or time.monotonic()
            if time.monotonic() - self._held_since > _SECONDS_BEFORE_WARNING:
                self._say_once(
                    f"{self._db.path.name} is held by {held.holder}. Training goes on, and "
                    f"finished models wait in {self._shelf.folder.name}."
                )

    def _store(self, db: Database) -> None:
        for job, reason in list(self._unstored.items()):
            try:
                with db.write() as con:
                    if reason:
                        runs.store_reason(con, job.content, reason)
                    else:
                        runs.store_embedding(con, self._prepared[job.content], job.output)
            except (DatabaseLocked, disk.DiskFull):
                raise
            except (CanenError, FileNotFoundError) as error:
                self._fail(job, error)
            else:
                self._shelf.discard(job.content)
                self._display.settle(f"{'No model for' if reason else 'Stored'} {job.label}")
            del self._unstored[job]

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._db.console.warn(message)


def _is_finished(job: Job) -> bool:
    """Whether an earlier command left the whole model on the shelf."""
    try:
        runs.read_finished(job.output)
    except (FileNotFoundError, pa.ArrowInvalid):
        return False
    return True


def _explain(error: Exception) -> str:
    if isinstance(error, CanenError):
        return str(error)
    if isinstance(error, BrokenExecutor):
        return f"Its worker died {MOST_TRIES} times, perhaps for want of memory."
    if isinstance(error, MemoryError):
        return "Its worker ran out of memory. Try again with fewer --workers."
    return f"{type(error).__name__}: {first_line(error)}"
