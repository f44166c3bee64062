"""The file formats for exported tweets. Each writer takes batches of sql/queries/export's rows."""

from collections.abc import Iterable
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from canen_db.export import csv_writer

# The Z marks the time as UTC, so that it is not read as local time.
_TIME = pl.col("created_at").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")


def parquet(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    tables = (
        batch.with_columns(pl.col("created_at").dt.replace_time_zone("UTC")).to_arrow()
        for batch in batches
    )
    first: pa.Table = next(tables)
    with pq.ParquetWriter(file, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def csv(batches: Iterable[pl.DataFrame], file: BinaryIO) -> int:
    return csv_writer.write_frames((batch.with_columns(_TIME) for batch in batches), file)


def json_lines(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    # `extra` is already JSON, so it is spliced in as an object, not encoded as a string.
    flat = pl.struct(pl.exclude("extra")).struct.json_encode().str.strip_suffix("}")
    extra = pl.col("extra").str.replace_all(r"[\r\n]", " ").fill_null("null")
    for batch in batches:
        _write_lines(batch.with_columns(_TIME).select(flat + ',"extra":' + extra + "}"), file)


def ids(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    for batch in batches:
        _write_lines(batch.select(pl.col("tweet_id").str.replace_all(r"[\r\n]", " ")), file)


def _write_lines(lines: pl.DataFrame, file: BinaryIO) -> None:
    file.write(lines.select((pl.first() + "\n").str.join()).item().encode())
