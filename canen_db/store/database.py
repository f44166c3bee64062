"""Short-lived connections to one DuckDB file.

A DuckDB writer shuts out every other process, and a reader shuts out writers. So the file is
opened for one operation at a time, and a lock held by someone else is waited for.
"""

import copy
import math
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakKeyDictionary

import duckdb

from canen_db.base import interrupts
from canen_db.base.console import Console
from canen_db.base.errors import CanenError, first_line
from canen_db.store import disk, instances, scratch
from canen_db.store.sql_files import literal

Connection = instances.Connection

_READ = "read_only"
# Left to itself, DuckDB 2 writes files that DuckDB 1 cannot open.
WRITE = "storage_version 'v1.0.0'"

_USUAL_PATIENCE = 60.0
_THIS_PROGRAM = "another connection in this program"
_COMPACTION = "a program that is compacting it"
# DuckDB's own words for a locked file, on Unix and on Windows. The last alternative is Windows's
# own message in English, for when DuckDB cannot name the holder.
_LOCKED = re.compile("Conflicting lock|File is already open in|used by another process")

# The connections behind lazy relations. They let go of the file while this process writes to it.
_lent: WeakKeyDictionary[Connection, Path] = WeakKeyDictionary()


class DatabaseLocked(CanenError):
    """Someone else has the file, and waiting has not helped."""

    holder = ""


class Database:
    def __init__(self, path: Path, console: Console) -> None:
        self.path = path.resolve()
        self.console = console
        # Called at the start of each write transaction. It raises if the write must not go ahead.
        self.before_writing: Callable[[Connection], None] = lambda _: None
        self._patience: float | None = None

    def waiting(self, seconds: float = math.inf) -> "Database":
        """Return the same database, to be waited for this long, or else for as long as it takes."""
        same = copy.copy(self)
        same._patience = seconds
        return same

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Yield a read-only connection. Nobody can change the file while it is open."""
        with self._open(_READ) as con:
            yield con

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a connection whose changes are stored together or not at all."""
        disk.check_writable(self.path)
        with self.released(), self._open(WRITE) as con:
            self.before_writing(con)
            scratch.sweep_spills(self.path)
            con.begin()
            yield con
            con.commit()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Take the file from the lazy relations that hold it, and give it back afterwards."""
        lent = self.release()
        try:
            yield
        finally:
            for borrower in lent:
                self._lend(borrower)

    def relation(self, query: str) -> duckdb.DuckDBPyRelation:
        """Return a lazy relation. It holds the file for reading until it is dropped or released."""
        con = instances.connect(self.path)
        self._lend(con)
        return con.sql(query)

    def release(self) -> list[Connection]:
        """Take the file from the lazy relations that hold it, and return their connections."""
        lent = [con for con, path in _lent.items() if path == self.path]
        for con in lent:
            con.execute("use memory; detach canen")
            del _lent[con]
        return lent

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Yield a private temporary folder, which goes at the end, or later after a crash."""
        with disk.explained(self.path.parent), scratch.folder(self.path) as folder:
            yield folder

    @contextmanager
    def _open(self, mode: str) -> Iterator[Connection]:
        # Left to itself, DuckDB 2.0 sometimes takes Ctrl-C and then waits for the query to end.
        with instances.borrowed(self.path) as con, interrupts.caught(con.interrupt):
            self._attach(con, mode)
            try:
                with disk.explained(self.path.parent):
                    yield con
            except duckdb.OutOfMemoryException as error:
                raise CanenError(
                    f"DuckDB ran out of memory ({first_line(error)}). "
                    "Allow it more, for example with CANEN_MEMORY_LIMIT=8GB."
                ) from error
            except (duckdb.IOException, duckdb.TransactionException) as error:
                raise CanenError(f"Could not use {self.path}: {first_line(error)}") from error

    def _lend(self, con: Connection) -> None:
        self._attach(con, _READ)
        _lent[con] = self.path

    def _attach(self, con: Connection, mode: str) -> None:
        started = time.monotonic()
        announced = False
        while holder := self._try_attach(con, mode):
            waited, patience = time.monotonic() - started, self._patience_with(holder)
            if waited >= patience:
                held = DatabaseLocked(
                    f"{self.path} is still held by {holder} after {patience:g} seconds. Close that "
                    "connection and try again, or wait longer with CANEN_LOCK_TIMEOUT=SECONDS."
                )
                held.holder = holder
                raise held
            if waited > 2 and not announced:
                self.console.warn(f"Waiting for {self.path.name}, which is held by {holder}.")
                announced = True
            time.sleep(0.05)

    def _patience_with(self, holder: str) -> float:
        if self._patience is not None and self._patience < math.inf:
            return self._patience
        # A program that waits for itself may wait for ever.
        is_usual = self._patience is None or holder == _THIS_PROGRAM
        return _lock_timeout(_USUAL_PATIENCE if is_usual else math.inf)

    def _try_attach(self, con: Connection, mode: str) -> str | None:
        """Attach the file under a fixed name, or say who holds it."""
        before = self._identity()
        try:
            with disk.explained(self.path.parent):
                con.execute(f"attach {literal(str(self.path))} as canen (type duckdb, {mode})")
        except duckdb.Error as error:
            message = str(error)
            if before not in (None, self._identity()):
                return _COMPACTION
            if "Unique file handle conflict" in message:
                return _THIS_PROGRAM
            if _LOCKED.search(message):
                found = re.search(r"(?:held|open) in\s+(.+?\(PID \d+\))", message)
                return found[1] if found else "another program"
            if "not a valid DuckDB" in message or self.path.is_dir():
                raise CanenError(
                    f"{self.path} is not a canen-db database. The database is named first, as in: "
                    "canen ingest tweets.duckdb tweets.csv"
                ) from error
            raise CanenError(f"Could not open {self.path}: {first_line(error)}") from error
        # Whatever were written to a file that has been replaced would be lost.
        if before not in (None, self._identity()):
            con.execute("detach canen")
            return _COMPACTION
        con.execute("use canen")
        return None

    def _identity(self) -> int | None:
        return self.path.stat().st_ino if self.path.exists() else None


def _lock_timeout(default: float) -> float:
    seconds = os.environ.get("CANEN_LOCK_TIMEOUT", default)
    try:
        return float(seconds)
    except ValueError:
        raise CanenError(f"CANEN_LOCK_TIMEOUT is '{seconds}', not a number of seconds.") from None
