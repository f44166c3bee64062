"""Parquet files, and frames passed from Python."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs
import pyarrow as pa
import pyarrow.parquet as pq

from canen_db.base.errors import CanenError
from canen_db.files.file_reader import FileReader
from canen_db.files.surrogates import whole
from canen_db.ingest import table
from canen_db.ingest.layout import Layout
from canen_db.ingest.table import Batch, Part, Path, Table

# A tweet refers to two others at most, and no format looks further into a list.
_ITEMS = 2


def read_parquet(content: FileReader) -> Table:
    def batches() -> Iterator[Any]:
        with (
            _explained(f"{content} as Parquet, which cannot be read in part if it is cut off"),
            pa.BufferReader(content.whole) if content.whole else content.file.open("rb") as stream,
            pq.ParquetFile(stream, pre_buffer=False) as file,
        ):
            yield file.schema_arrow
            yield from file.iter_batches(table.ROWS_A_PART, use_threads=False)

    schema_then_batches = batches()
    return _table("Parquet", next(schema_then_batches), schema_then_batches)


def read_frame(name: str, frame: Any) -> Table:
    if name.endswith(" Series>"):
        frame = frame.to_frame()
    if name.startswith("<pandas "):
        frame = _from_pandas(frame)
    with _explained(name):
        if isinstance(frame, pl.LazyFrame | pl.DataFrame):
            objects = cs.object().map_elements(str, return_dtype=pl.String)
            frame = frame.lazy().with_columns(objects).collect()
        if not hasattr(frame, "__arrow_c_stream__"):
            raise CanenError(f"{name} is not a path, a polars or pandas frame, or an Arrow table.")
        reader = pa.RecordBatchReader.from_stream(frame)

    def batches() -> Iterator[pa.RecordBatch]:
        with _explained(name):
            yield from reader

    return _table("frame", reader.schema, batches())


def _from_pandas(frame: Any) -> Any:
    """An index with a name is data."""
    if not hasattr(frame, "columns"):
        return None
    if levels := [name for name in frame.index.names if name not in (None, *frame.columns)]:
        frame = frame.reset_index(levels)
    arrays = [_from_series(column) for _, column in frame.items()]
    return pa.table(arrays, names=list(map(str, frame.columns)))


def _from_series(column: Any) -> pa.Array:
    """What Arrow refuses, or would change, becomes text: mixed types, mixed zones, periods."""
    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        array = pa.array(column, from_pandas=True)
        is_mixed_time = column.dtype == object and pa.types.is_timestamp(array.type)
        if not is_mixed_time and not isinstance(array.type, pa.BaseExtensionType):
            return array
    texts = column.astype(object).map(lambda cell: whole(str(cell)), na_action="ignore")
    return pa.array(texts, pa.string(), from_pandas=True)


def _table(container: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Table:
    types = schema.to_string(False, False, False)
    names, columns, nested = _described(_Schema(types, schema))
    return Table(
        container, columns, _parts(batches), partial(_assemble, names), nested, types=types
    )


@dataclass(frozen=True)
class _Schema:
    """A schema that is quick to compare, since a folder's files mostly have the same."""

    spelled: str
    fields: pa.Schema = field(compare=False)


@lru_cache(maxsize=64)
def _described(schema: _Schema) -> tuple[list[str], dict[str, Path], list[str]]:
    """Return the names at the top, the columns, and the names that are nested."""
    kinds = dict(zip(table.column_names(schema.fields.names), schema.fields.types, strict=True))
    paths = (path for name, kind in kinds.items() for path in _paths(kind, name))
    nested = [name for name, kind in kinds.items() if kind.num_fields]
    return list(kinds), {table.column_name(path): path for path in paths}, nested


def _paths(kind: pa.DataType, *path: str | int) -> Iterator[Path]:
    if pa.types.is_struct(kind):
        for member in kind:
            yield from _paths(member.type, *path, member.name)
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        if not any(isinstance(step, int) for step in path):
            for index in range(_ITEMS):
                yield from _paths(kind.value_type, *path, index)
    elif not kind.num_fields:
        yield path


def _parts(batches: Iterable[pa.RecordBatch]) -> Iterator[Part]:
    done = 0
    for batch in batches:
        for start in range(0, len(batch), table.ROWS_A_PART):
            rows = batch.slice(start, table.ROWS_A_PART)
            n_bytes = batch.get_total_buffer_size() * len(rows) // len(batch)
            yield Part(rows, np.arange(done + 1, done + len(rows) + 1), n_bytes)
            done += len(rows)


def _assemble(names: list[str], parts: Sequence[Part], layout: Layout) -> Batch:
    paths = {name: path for name, path in layout.columns.items() if name in layout.known_paths}
    needed = list(dict.fromkeys(path[0] for path in paths.values()))
    batches = [part.records for part in parts]
    joined = pa.Table.from_batches(batches, batches[0].schema).rename_columns(names)
    frame = pl.DataFrame(joined.select(needed).combine_chunks())
    rows = frame.select(_at(path).alias(name) for name, path in paths.items())
    # A whole object or list is asked for only to see whether it is there.
    rows = rows.with_columns(
        cs.duration().dt.to_string(), cs.nested().is_not_null().replace(False, None)
    )
    rows = rows.with_columns(
        (~cs.datetime()).cast(pl.String, strict=False),
        *(pl.lit(None, pl.String).alias(name) for name in layout.columns if name not in paths),
    )
    return Batch(rows.rechunk(), table.places(parts))


def _at(path: Path) -> pl.Expr:
    value = pl.col(str(path[0]))
    for step in path[1:]:
        is_index = isinstance(step, int)
        value = (
            value.list.get(step, null_on_oob=True) if is_index else value.struct.field(str(step))
        )
    return value


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException, pl.exceptions.PolarsError) as error:
        raise CanenError(f"Could not read {what}: {error}") from error
