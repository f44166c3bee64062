"""DuckDB instances, one of which is kept between operations.

Starting and ending one takes longer than attaching a file and running a small query.
"""

import atexit
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from weakref import WeakSet

import duckdb

from canen_db.base import interrupts
from canen_db.base.errors import CanenError
from canen_db.store import scratch
from canen_db.store.sql_files import literal

Connection = duckdb.DuckDBPyConnection

# After a longer operation the instance is ended, which gives its memory back.
_MOST_SECONDS = 1.0


@dataclass(frozen=True)
class _Instance:
    root: Connection
    database: Path
    memory_limit: str
    spill: Path


_idle: list[_Instance] = []
_spoiled: WeakSet[Connection] = WeakSet()


def connect(database: Path) -> Connection:
    """Return the only connection of a new instance, with nothing attached."""
    return _set_up(_start(database).root)


@contextmanager
def borrowed(database: Path) -> Iterator[Connection]:
    """Yield a new connection to an instance that nobody else is using. Then let the file go."""
    instance, started = _take(database), time.monotonic()
    try:
        with instance.root.cursor() as con:
            yield _set_up(con)
    except BaseException:
        instance.root.close()
        raise
    is_light = time.monotonic() - started < _MOST_SECONDS and not instance.spill.exists()
    if is_light and con not in _spoiled and not _idle:
        # What cannot be detached is let go by ending the instance.
        with suppress(duckdb.Error), interrupts.caught():
            instance.root.execute("detach canen")
            _idle.append(instance)
            return
    instance.root.close()


def spoil(con: Connection) -> None:
    """Have this connection's instance end with it, as it may have been changed."""
    _spoiled.add(con)


def _take(database: Path) -> _Instance:
    with suppress(IndexError):
        instance = _idle.pop()
        if instance.memory_limit == _memory_limit():
            return instance if instance.database == database else _moved(instance, database)
        instance.root.close()
    return _start(database)


def _moved(instance: _Instance, database: Path) -> _Instance:
    spill = scratch.spill_path(database)
    try:
        with interrupts.caught():
            instance.root.execute(f"set temp_directory = {literal(str(spill))}")
    except duckdb.Error:
        instance.root.close()
        return _start(database)
    return replace(instance, database=database, spill=spill)


def _memory_limit() -> str:
    return os.environ.get("CANEN_MEMORY_LIMIT", "4GB")


def _start(database: Path) -> _Instance:
    limit, spill = _memory_limit(), scratch.spill_path(database)
    config: dict[str, Any] = {
        "memory_limit": limit,
        "temp_directory": str(spill),
        "autoinstall_known_extensions": False,
    }
    try:
        return _Instance(duckdb.connect(config=config), database, limit, spill)
    except duckdb.Error as error:
        raise CanenError(f"CANEN_MEMORY_LIMIT is '{limit}', not a size such as 8GB.") from error


def _set_up(con: Connection) -> Connection:
    # DuckDB would turn Ctrl-C into a RuntimeError.
    with interrupts.caught():
        con.execute(
            "set timezone = 'UTC'; set enable_progress_bar = false;"
            "set python_enable_replacements = false"
        )
    return con


def _end_idle() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().root.close()


# A forked process would have the instance without its threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_end_idle)
atexit.register(_end_idle)
