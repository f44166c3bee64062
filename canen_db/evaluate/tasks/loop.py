"""The scoring loop: a task finds what has no scores, and the loop computes and stores them."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import pyarrow as pa

from canen_db.store.database import Connection, Database

Unit = TypeVar("Unit")
Row = dict[str, Any]

# A commit costs more than one model's scores, so scores are committed in batches. This limits the
# work that a crash loses, and how long another program waits to write.
SECONDS_PER_BATCH = 3.0


@dataclass(frozen=True)
class ScoreTable:
    """A table in the schema `internal`. The rows that share a key are stored together, once."""

    name: str
    key: str

    def stored_keys(self, con: Connection) -> set[tuple[Any, ...]]:
        keys = con.sql(f"select distinct {self.key} from internal.{self.name}").fetchall()
        return {tuple(tuple(v) if isinstance(v, list) else v for v in key) for key in keys}

    def insert_new(self, con: Connection, rows: Sequence[Row]) -> None:
        """Insert rows, except those whose key is stored already, perhaps by another program."""
        table = f"internal.{self.name}"
        schema = con.sql(f"from {table} limit 0").to_arrow_table().schema
        con.register("new_rows", pa.Table.from_pylist(rows, schema))
        con.execute(f"insert into {table} from new_rows anti join {table} using ({self.key})")
        con.unregister("new_rows")


# Rows to store, each with its table. A column that a row leaves out is null.
TableRows = Iterator[tuple[ScoreTable, Row]]


class Task(Protocol[Unit]):
    """A task's constructor fills `pending` with the units of work that have no scores yet."""

    # The text of the progress bar.
    label: str
    pending: list[Unit]
    # A slow task takes seconds for one unit, so the file is released while it scores.
    is_slow: bool = False

    def read(self, con: Connection, unit: Unit) -> Any:
        """Return what `score` needs from the database."""
        return None

    def score(self, unit: Unit, inputs: Any) -> TableRows:
        """Yield the rows of one unit. They are stored together or not at all."""

    def warning(self) -> str | None:
        """Return what could mislead in the scores that were just computed."""
        return None


def run(db: Database, task: Task[Any]) -> None:
    """Score the pending units, in short transactions."""
    pending = deque(task.pending)
    with db.console.bar(task.label, len(pending)) as advance:
        while pending:
            rows: list[tuple[ScoreTable, Row]] = []
            with ExitStack() as reading:
                con = reading.enter_context(db.read())
                deadline = time.monotonic() + SECONDS_PER_BATCH
                while pending:
                    unit = pending.popleft()
                    inputs = task.read(con, unit)
                    if task.is_slow:
                        reading.close()
                    rows += task.score(unit, inputs)
                    del inputs  # Free these vectors before the next are read.
                    advance(1)
                    if task.is_slow or time.monotonic() > deadline:
                        break
            with db.write() as con:
                store(con, rows)
    if warning := task.warning():
        db.console.warn(warning)


def store(con: Connection, rows: Iterable[tuple[ScoreTable, Row]]) -> None:
    by_table = defaultdict(list)
    for table, row in rows:
        by_table[table].append(row)
    for table, table_rows in by_table.items():
        table.insert_new(con, table_rows)
