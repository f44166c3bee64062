"""Temporary folders beside a database or an output file, and cleaning them up after a crash.

A process locks a file in each folder that it is using. The operating system releases the lock when
the process ends, even in a crash, so a folder whose lock is free has been abandoned.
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

_TEMPORARY, _SPILL = "tmp-", "tmp-spill-"
# The folders for all output files share this base name, so that any later command can find them.
_DRAFTS = "canen-output"


def try_lock(path: Path) -> "BaseFileLock | None":
    """Acquire and return the lock on a file, or return None if it is already held."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except (Timeout, FileNotFoundError):  # The holder may have been deleting its folder.
        return None
    return lock


def delete_and_release(lock: "BaseFileLock") -> None:
    """Delete a lock's file while it is still held, when no other process can have acquired it."""
    # Windows cannot delete an open file, but there releasing the lock deletes it.
    with suppress(OSError):
        Path(lock.lock_file).unlink()
    lock.release()


@contextmanager
def folder(database: Path) -> Iterator[Path]:
    """Yield a private temporary folder."""
    sweep(database)
    # Another process's sweep may lock and delete the new folder first. If so, try another name.
    while not (lock := try_lock((path := _new_path(database, _TEMPORARY)) / "owner")):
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
    """Return the path of a folder that DuckDB will create if a query does not fit in memory."""
    return _new_path(database, _SPILL)


def sweep(database: Path) -> None:
    """Delete the abandoned temporary folders of this database and of output files beside it."""
    base_paths = {database, database.with_name(_DRAFTS)}
    for path in (path for base in base_paths for path in _existing_folders(base, _TEMPORARY)):
        with suppress(OSError):  # The folder may belong to another user.
            if lock := try_lock(path / "owner"):
                _remove(path, lock)


def sweep_spills(database: Path) -> None:
    """Delete DuckDB's spill folders. Call this under the write lock, when no other query runs."""
    for path in _existing_folders(database, _SPILL):
        shutil.rmtree(path, ignore_errors=True)


def _parent_folder(database: Path) -> Path:
    """Prefer the database's folder, since the system's temporary folder may be small or in RAM."""
    return database.parent if os.access(database.parent, os.W_OK) else Path(tempfile.gettempdir())


def _new_path(database: Path, prefix: str) -> Path:
    return _parent_folder(database) / f"{database.name}.{prefix}{uuid.uuid4().hex[:12]}"


def _existing_folders(database: Path, prefix: str) -> list[Path]:
    pattern = re.compile(re.escape(f"{database.name}.{prefix}") + "[0-9a-f]{12}")
    with os.scandir(_parent_folder(database)) as entries:
        return [
            Path(entry) for entry in entries if pattern.fullmatch(entry.name) and entry.is_dir()
        ]


def _remove(path: Path, lock: "BaseFileLock") -> None:
    shutil.rmtree(path, ignore_errors=True)
    lock.release()
    # On Windows the folder could not be deleted while its lock file was open.
    with suppress(OSError):
        path.rmdir()
