"""Parquet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import polars.selectors as cs
import pyarrow as pa
import pyarrow.parquet as pq

from canen_db.errors import CanenError
from canen_db.ingest.table import ROWS_A_BATCH, Batch, Table


def read(path: Path, encoding: str, names_text: Callable[[str], bool]) -> Table:
    with _explained(path):
        schema = pq.read_schema(path)
    nested = [column.name for column in schema if pa.types.is_nested(column.type)]
    columns = [name for name in schema.names if name not in nested]
    return Table("Parquet", columns, _batches(path, columns), nested)


def _batches(path: Path, columns: list[str]) -> Iterator[Batch]:
    done = 0
    with _explained(path), pq.ParquetFile(path, pre_buffer=False) as file:
        for batch in file.iter_batches(ROWS_A_BATCH, columns=columns):
            rows = pl.DataFrame(batch).with_columns(cs.duration().dt.to_string())
            rows = rows.with_columns((~cs.datetime()).cast(pl.String, strict=False))
            yield Batch(rows, pl.int_range(done + 1, done + len(rows) + 1, eager=True))
            done += len(rows)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException, pl.exceptions.PolarsError) as error:
        raise CanenError(f"Could not read {path} as Parquet: {error}") from error
