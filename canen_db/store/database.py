"""Short-lived connections to one DuckDB file.

A DuckDB writer locks out every other process, and a reader locks out writers. So canen-db opens the
file for one operation at a time, and waits if another process holds the lock.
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
# By default, DuckDB 2 writes files that DuckDB 1 cannot open.
WRITE = "storage_version 'v1.0.0'"

_DEFAULT_LOCK_TIMEOUT = 60.0
_THIS_PROGRAM = "another connection in this program"
_COMPACTION = "a program that is compacting it"
# DuckDB's messages for a locked file, on Unix and on Windows. The last alternative is Windows's own
# message, in English, which DuckDB passes on when it cannot name the holder.
_LOCKED = re.compile("Conflicting lock|File is already open in|used by another process")

# The connections behind lazy relations. They detach the file while this process writes to it.
_lazy_connections: WeakKeyDictionary[Connection, Path] = WeakKeyDictionary()


class DatabaseLocked(CanenError):
    """Another connection still held the file when the timeout ran out."""

    holder = ""


class Database:
    """A database's path, and the console for messages about it. It keeps no connection open."""

    def __init__(self, path: Path, console: Console) -> None:
        self.path = path.resolve()
        self.console = console
        # Called at the start of each write transaction. It raises if the write must not go ahead.
        self.before_writing: Callable[[Connection], None] = lambda _: None
        self._timeout: float | None = None

    def with_timeout(self, seconds: float) -> "Database":
        """Return a copy that waits this many seconds for a lock."""
        db = copy.copy(self)
        db._timeout = seconds
        return db

    def without_timeout(self) -> "Database":
        return self.with_timeout(math.inf)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Yield a read-only connection. Nobody can change the file while it is open."""
        with self._open(_READ) as con:
            yield con

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a connection inside a transaction, which is committed if the block succeeds."""
        disk.check_writable(self.path)
        with self.released(), self._open(WRITE) as con:
            self.before_writing(con)
            scratch.sweep_spills(self.path)
            con.begin()
            yield con
            con.commit()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Detach the file from all lazy relations, and attach it again after the block."""
        connections = self.release()
        try:
            yield
        finally:
            for con in connections:
                self._attach_lazy(con)

    def relation(self, query: str) -> duckdb.DuckDBPyRelation:
        """Return a lazy relation. It holds a read lock until it is deleted or released."""
        con = instances.connect(self.path)
        self._attach_lazy(con)
        return con.sql(query)

    def release(self) -> list[Connection]:
        """Detach the file from all lazy relations, and return their connections."""
        connections = [con for con, path in _lazy_connections.items() if path == self.path]
        for con in connections:
            con.execute("use memory; detach canen")
            del _lazy_connections[con]
        return connections

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Yield a private temporary folder beside the database, and delete it afterwards."""
        with disk.explain_if_full(self.path.parent), scratch.folder(self.path) as folder:
            yield folder

    @contextmanager
    def _open(self, mode: str) -> Iterator[Connection]:
        # Without an explicit interrupt, DuckDB 2.0 sometimes finishes the query despite Ctrl-C.
        with instances.borrow(self.path) as con, interrupts.caught(con.interrupt):
            self._attach(con, mode)
            try:
                with disk.explain_if_full(self.path.parent):
                    yield con
            except duckdb.OutOfMemoryException as error:
                raise CanenError(
                    f"DuckDB ran out of memory ({first_line(error)}). "
                    "Allow it more, for example with CANEN_MEMORY_LIMIT=8GB."
                ) from error
            except (duckdb.IOException, duckdb.TransactionException) as error:
                raise CanenError(f"Could not use {self.path}: {first_line(error)}") from error

    def _attach_lazy(self, con: Connection) -> None:
        self._attach(con, _READ)
        _lazy_connections[con] = self.path

    def _attach(self, con: Connection, mode: str) -> None:
        started = time.monotonic()
        announced = False
        while holder := self._try_attach(con, mode):
            waited, timeout = time.monotonic() - started, self._timeout_for(holder)
            if waited >= timeout:
                error = DatabaseLocked(
                    f"{self.path} is still held by {holder} after {timeout:g} seconds. Close that "
                    "connection and try again, or wait longer with CANEN_LOCK_TIMEOUT=SECONDS."
                )
                error.holder = holder
                raise error
            if waited > 2 and not announced:
                self.console.warn(f"Waiting for {self.path.name}, which is held by {holder}.")
                announced = True
            time.sleep(0.05)

    def _timeout_for(self, holder: str) -> float:
        if self._timeout is not None and self._timeout < math.inf:
            return self._timeout
        # Never wait without limit for this program's own connection, which could be a deadlock.
        use_default = self._timeout is None or holder == _THIS_PROGRAM
        return _lock_timeout(_DEFAULT_LOCK_TIMEOUT if use_default else math.inf)

    def _try_attach(self, con: Connection, mode: str) -> str | None:
        """Attach the file as `canen`. If it is locked, return a description of the holder."""
        inode = self._inode()
        try:
            with disk.explain_if_full(self.path.parent):
                con.execute(f"attach {literal(str(self.path))} as canen (type duckdb, {mode})")
        except duckdb.Error as error:
            message = str(error)
            if inode not in (None, self._inode()):
                return _COMPACTION
            if "Unique file handle conflict" in message:
                return _THIS_PROGRAM
            if _LOCKED.search(message):
                found = re.search(r"(?:held|open) in\s+(.+?\(PID \d+\))", message)
                return found[1] if found else "another program"
            if "not a valid DuckDB" in message or self.path.is_dir():
                raise CanenError(
                    f"{self.path} is not a canen-db database. Name the database, such as "
                    "tweets.duckdb, before any file of tweets."
                ) from error
            raise CanenError(f"Could not open {self.path}: {first_line(error)}") from error
        # Compaction may have replaced the file meanwhile. Writes to the old file would be lost.
        if inode not in (None, self._inode()):
            con.execute("detach canen")
            return _COMPACTION
        con.execute("use canen")
        return None

    def _inode(self) -> int | None:
        return self.path.stat().st_ino if self.path.exists() else None


def _lock_timeout(default: float) -> float:
    seconds = os.environ.get("CANEN_LOCK_TIMEOUT", default)
    try:
        return float(seconds)
    except ValueError:
        raise CanenError(f"CANEN_LOCK_TIMEOUT is '{seconds}', not a number of seconds.") from None
