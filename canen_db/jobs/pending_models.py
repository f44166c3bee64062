"""Where finished models wait to be stored, so that neither a crash nor a held file loses one.

A study claims a model here before it trains it, so that two studies on one file share the work.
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
        self._claims: dict[str, BaseFileLock] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for content in list(self._claims):
            self.give_up(content)
        with suppress(OSError):
            self.folder.rmdir()

    def path(self, content: str) -> Path:
        return self.folder / f"{content}.arrow"

    def claim(self, content: str) -> bool:
        """Return whether this model is ours to train and store."""
        if content not in self._claims and (lock := scratch.try_lock(self._claim_file(content))):
            self._claims[content] = lock
        return content in self._claims

    def give_up(self, content: str) -> None:
        """Let others claim a model. If it is finished, it stays for them."""
        if lock := self._claims.pop(content, None):
            scratch.delete_and_release(lock)

    def discard(self, content: str) -> None:
        self.path(content).unlink(missing_ok=True)
        self.give_up(content)

    def finished(self) -> set[str]:
        return {path.stem for path in self.folder.glob("*.arrow")}

    def contents(self) -> set[str]:
        """Return what has a model or a claim here."""
        return self.finished() | {path.stem for path in self.folder.glob("*.claim")}

    def tidy(self, unwanted: Collection[str]) -> None:
        """Clear away the claims of those who died, and these models unless someone has them."""
        for content in self.contents():
            if self.claim(content):
                (self.discard if content in unwanted else self.give_up)(content)

    def _claim_file(self, content: str) -> Path:
        return self.folder / f"{content}.claim"
