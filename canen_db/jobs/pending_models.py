"""The folder where finished models wait to be stored, so that a crash or a locked file loses none.

A program locks a model here before training it, so that two programs on one file share the work.
"""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from canen_db.store import scratch
from canen_db.store.database import Database

if TYPE_CHECKING:
    from filelock import BaseFileLock


class PendingModels:
    def __init__(self, db: Database) -> None:
        self.folder = db.path.with_name(f"{db.path.name}.finished")
        self._locks: dict[str, BaseFileLock] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for content in list(self._locks):
            self.release(content)
        with suppress(OSError):
            self.folder.rmdir()

    def path(self, content: str) -> Path:
        return self.folder / f"{content}.arrow"

    def claim(self, content: str) -> bool:
        """Try to lock a model, and return whether this program holds the lock."""
        lock_file = self.folder / f"{content}.claim"
        if content not in self._locks and (lock := scratch.try_lock(lock_file)):
            self._locks[content] = lock
        return content in self._locks

    def release(self, content: str) -> None:
        """Unlock a model. If it is finished, its file stays for any program to store."""
        if lock := self._locks.pop(content, None):
            scratch.delete_and_release(lock)

    def discard(self, content: str) -> None:
        self.path(content).unlink(missing_ok=True)
        self.release(content)

    def finished(self) -> set[str]:
        return {path.stem for path in self.folder.glob("*.arrow")}

    def contents(self) -> set[str]:
        """Return the contents that have a finished model or a lock here."""
        return self.finished() | {path.stem for path in self.folder.glob("*.claim")}

    def clean_up(self, unwanted: Collection[str]) -> None:
        """Delete locks left by dead processes, and unwanted models that no process has locked."""
        for content in self.contents():
            if self.claim(content):
                (self.discard if content in unwanted else self.release)(content)
