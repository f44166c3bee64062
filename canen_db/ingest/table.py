"""What every reader returns: an input's column names, and its records in chunks.

A chunk is cheap to make. Parsing and validation work on batches, each of which joins many chunks,
possibly from many small files.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from canen_db.files.csv_rows import Extent
from canen_db.files.records import BadRecord, Record

if TYPE_CHECKING:
    from canen_db.ingest.formats.format import Format
    from canen_db.ingest.layout import Layout

ROWS_PER_BATCH = 100_000
BYTES_PER_BATCH = 64 * 2**20
ROWS_PER_CHUNK = 20_000
BYTES_PER_CHUNK = 2**20

_REJECTS = {"file_number": pl.Int32, "position": pl.Int64, "reason": pl.String, "record": pl.String}

# The keys and list indexes that lead to a value in a nested record.
KeyPath = tuple[str | int, ...]


@dataclass
class RecordChunk:
    """Consecutive records of one file, in the form that its table's `assemble` expects."""

    records: Any = field(default_factory=list)
    positions: Any = field(default_factory=list)
    n_bytes: int = 0
    bad_records: list[BadRecord] = field(default_factory=list)
    # Concatenated CSV files repeat their header.
    n_repeated_headers: int = 0
    # The file's index in the load.
    file_number: int = 0


@dataclass(frozen=True)
class RowBatch:
    # The columns that the layout reads. All are strings, unless the input has typed timestamps.
    rows: pl.DataFrame
    # For each row: the index of its `chunk`, its `position`, any `fault` for which the reader
    # rejects it, `has_notice_key` (see `Format.notice_keys`) and, in JSON, the `record` as text.
    origins: pl.DataFrame


@dataclass
class InputTable:
    # 'separated', 'workbook', 'json', 'parquet' or 'frame'.
    container: str
    # The container's name for the user, such as "comma-separated".
    description: str
    # The columns of scalar values. A nested value is named by its path, as in user.id or langs.0.
    columns: Mapping[str, KeyPath]
    chunks: Iterator[RecordChunk]
    assemble: Callable[[Sequence[RecordChunk], Layout], RowBatch]
    # The top-level names that hold objects or lists.
    nested: Sequence[str] = ()
    # Set for JSON in a known format. `columns` is then incomplete, and any path can be read.
    json_format: Format | None = None
    # The Arrow schema as text. Chunks can share a batch only if their schemas are equal.
    schema: str = ""
    # Guesses about the file that the user should be told of.
    warnings: list[str] = field(default_factory=list)
    # These two are complete only after all chunks have been read.
    extent: Extent = field(default_factory=Extent)
    is_cut_off: Callable[[], bool] = lambda: False


def in_chunks(records: Iterable[Record | BadRecord | None]) -> Iterator[RecordChunk]:
    """Group one file's records into chunks. None stands for a repeated header."""
    chunk = RecordChunk()
    for record in records:
        if isinstance(record, tuple):
            chunk.positions.append(record[0])
            chunk.records.append(record[1])
            chunk.n_bytes += record[2]
        elif record is None:
            chunk.n_repeated_headers += 1
        else:
            chunk.bad_records.append(record)
            chunk.n_bytes += len(record.text)
        n_rows = len(chunk.records) + len(chunk.bad_records)
        if chunk.n_bytes > BYTES_PER_CHUNK or n_rows >= ROWS_PER_CHUNK:
            yield chunk
            chunk = RecordChunk()
    if chunk.records or chunk.bad_records or chunk.n_repeated_headers:
        yield chunk


def in_batches(chunks: Iterable[RecordChunk]) -> Iterator[list[RecordChunk]]:
    batch, n_rows, n_bytes = [], 0, 0
    for chunk in chunks:
        batch.append(chunk)
        n_rows += len(chunk.positions) + len(chunk.bad_records)
        n_bytes += chunk.n_bytes
        if n_rows >= ROWS_PER_BATCH or n_bytes >= BYTES_PER_BATCH:
            yield batch
            batch, n_rows, n_bytes = [], 0, 0
    if batch:
        yield batch


def origins(chunks: Sequence[RecordChunk]) -> pl.DataFrame:
    """Return `RowBatch.origins` for chunks whose records have no faults."""
    positions = [np.asarray(chunk.positions, np.int64) for chunk in chunks]
    indexes = np.repeat(np.arange(len(chunks)), list(map(len, positions)))
    return pl.DataFrame({"chunk": indexes, "position": np.concatenate(positions)}).with_columns(
        fault=pl.lit(None, pl.String), has_notice_key=False
    )


def rejects(chunks: Sequence[RecordChunk]) -> pl.DataFrame:
    """Return the records of these chunks that could not be parsed."""
    rows = [
        (chunk.file_number, bad.position, bad.reason, bad.text)
        for chunk in chunks
        for bad in chunk.bad_records
    ]
    return pl.DataFrame(rows, _REJECTS, orient="row")


def column_name(path: KeyPath) -> str:
    name = ".".join(map(str, path))
    # polars would treat * as a wildcard and ^...$ as a regular expression.
    return f"{name}_" if name == "*" or (name.startswith("^") and name.endswith("$")) else name


def column_names(header: Iterable[str]) -> list[str]:
    """Return distinct names. A repeat gets a trailing _, so it still matches the same field."""
    names: dict[str, None] = {}
    for number, heading in enumerate(header, start=1):
        name = column_name((heading or f"column {number}",))
        if name in names:
            name += "_"
        while name in names:
            name += str(number)
        names[name] = None
    return list(names)
