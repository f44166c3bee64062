"""What every reader gives: named columns, and their rows in batches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import polars as pl

ROWS_A_BATCH = 100_000


@dataclass(frozen=True)
class Batch:
    # Text columns, except for times that the file stores as times.
    rows: pl.DataFrame
    # Each row's line in a text file, or its row number, from 1.
    positions: pl.Series
    # The position, reason and text of each record that could not be read as a row.
    broken: Sequence[tuple[int, str, str]] = ()


@dataclass(frozen=True)
class Table:
    format: str
    columns: list[str]
    batches: Iterator[Batch]
    # Columns that hold lists or objects. They are not in `columns`.
    nested: list[str] = field(default_factory=list)
    # Lines above the header, which are not records.
    above: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Record:
    """A record of a text file: its cells, or else what is wrong with it."""

    position: int
    cells: Sequence[str | None] = ()
    fault: str | None = None
    text: str = ""


def batched(records: Iterable[Record], columns: Sequence[str]) -> Iterator[Batch]:
    records = iter(records)
    while some := list(islice(records, ROWS_A_BATCH)):
        whole = [record for record in some if record.fault is None]
        cells = pl.Series([record.cells for record in whole], dtype=pl.List(pl.String))
        yield Batch(
            pl.DataFrame({name: cells.list.get(i) for i, name in enumerate(columns)}),
            pl.Series([record.position for record in whole], dtype=pl.Int64),
            [(record.position, record.fault, record.text) for record in some if record.fault],
        )
