"""Scoring in spells of a few seconds, since a write costs more than a model's scores do."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from canen_db.store.database import Connection, Database

Item = TypeVar("Item")
Result = TypeVar("Result")

# Bounds the work lost to a crash, and how long a writer is kept waiting.
_SECONDS_A_SPELL = 3


def work_through(
    db: Database,
    label: str,
    items: Sequence[Item],
    compute: Callable[[Connection, Item], Result],
    store: Callable[[Connection, list[tuple[Item, Result]]], None],
) -> None:
    waiting = deque(items)
    with db.console.bar(label, len(waiting)) as advance:
        while waiting:
            done: list[tuple[Item, Result]] = []
            with db.read() as con:
                end = time.monotonic() + _SECONDS_A_SPELL
                while waiting and (not done or time.monotonic() < end):
                    done.append((item := waiting.popleft(), compute(con, item)))
                    advance(1)
            with db.write() as con:
                store(con, done)
