"""Temporary folders beside a database or an output, and deleting those that a crash has left.

A folder's owner holds a lock on a file in it. The system frees that lock however the owner ends,
so a folder whose lock can be taken is nobody's.
"""

import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from canen_db.base import interrupts

if TYPE_CHECKING:
    from filelock import BaseFileLock

_OWNED, _SPILLED = "tmp-", "tmp-spill-"
# The drafts of output files are all named after this, so that any later command finds them.
_DRAFTS = "canen-output"


def try_lock(path: Path) -> "BaseFileLock | None":
    """Return the lock on a file, taken, or None if someone else has it."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except (Timeout, FileNotFoundError):  # The holder may have been deleting its folder.
        return None
    return lock


def delete_and_release(lock: "BaseFileLock") -> None:
    """Delete a lock's file while it is still held, so that nobody else can have taken it."""
    # Windows deletes no file that is open. There, releasing the lock deletes its file.
    with suppress(OSError):
        Path(lock.lock_file).unlink()
    lock.release()


@contextmanager
def folder(database: Path) -> Iterator[Path]:
    """Yield a private temporary folder."""
    sweep(database)
    # Another process's sweep may take a new folder's lock first.
    while not (lock := try_lock((path := _new(database, _OWNED)) / "owner")):
        pass
    try:
        path.chmod(0o700)
        yield path
    finally:
        with interrupts.caught():
            _remove(path, lock)


def draft_folder(destination: Path) -> AbstractContextManager[Path]:
    """Return a temporary folder in which to write a file that is then moved to `destination`."""
    return folder(destination / _DRAFTS)


def spill_path(database: Path) -> Path:
    """Name a folder for DuckDB to make if a query outgrows its memory."""
    return _new(database, _SPILLED)


def sweep(database: Path) -> None:
    """Delete the temporary folders that dead processes left for this file or for any output."""
    base_paths = {database, database.with_name(_DRAFTS)}
    for path in (path for base in base_paths for path in _existing(base, _OWNED)):
        with suppress(OSError):  # It may be another user's.
            if lock := try_lock(path / "owner"):
                _remove(path, lock)


def sweep_spills(database: Path) -> None:
    """Delete what DuckDB has spilled. Only a writer may, since then no other query is running."""
    for path in _existing(database, _SPILLED):
        shutil.rmtree(path, ignore_errors=True)


def _home(database: Path) -> Path:
    """Beside the file where possible, since /tmp may be small or held in memory."""
    return database.parent if os.access(database.parent, os.W_OK) else Path(tempfile.gettempdir())


def _new(database: Path, kind: str) -> Path:
    return _home(database) / f"{database.name}.{kind}{uuid.uuid4().hex[:12]}"


def _existing(database: Path, kind: str) -> list[Path]:
    ours = re.compile(re.escape(f"{database.name}.{kind}") + "[0-9a-f]{12}")
    with os.scandir(_home(database)) as entries:
        return [Path(one) for one in entries if ours.fullmatch(one.name) and one.is_dir()]


def _remove(path: Path, lock: "BaseFileLock") -> None:
    shutil.rmtree(path, ignore_errors=True)
    lock.release()
    # Windows keeps a locked file, and so its folder, until now.
    with suppress(OSError):
        path.rmdir()
