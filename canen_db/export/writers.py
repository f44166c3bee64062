"""One writer a format. Each takes batches of the rows of sql/export, and may return a remark."""

from collections.abc import Iterable
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from canen_db.base.wording import counted
from canen_db.files import spreadsheets

# With its zone, so that no reader takes it for local time.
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


def csv(batches: Iterable[pl.DataFrame], file: BinaryIO) -> str | None:
    """The byte-order mark tells a spreadsheet that the file is UTF-8."""
    texts = pl.col(pl.String)
    formula = f"^({spreadsheets.FORMULA})"
    n_guarded = 0
    for number, batch in enumerate(batches):
        n_guarded += batch.select(pl.sum_horizontal(texts.str.contains(formula).sum())).item()
        guarded = batch.with_columns(spreadsheets.guarded(texts), _TIME)
        file.write(
            guarded.write_csv(include_header=not number).encode("utf-8" if number else "utf-8-sig")
        )
    if not n_guarded:
        return None
    return (
        f"Put an apostrophe before {counted(n_guarded, 'text')} that a spreadsheet would run as a "
        "formula. Parquet and JSON Lines give texts unchanged."
    )


def json_lines(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    # `extra` is JSON already, and goes in as an object.
    flat = pl.struct(pl.exclude("extra")).struct.json_encode().str.strip_suffix("}")
    extra = pl.col("extra").str.replace_all(r"[\r\n]", " ").fill_null("null")
    for batch in batches:
        _write_lines(batch.with_columns(_TIME).select(flat + ',"extra":' + extra + "}"), file)


def ids(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    for batch in batches:
        _write_lines(batch.select(pl.col("tweet_id").str.replace_all(r"[\r\n]", " ")), file)


def _write_lines(lines: pl.DataFrame, file: BinaryIO) -> None:
    file.write(lines.select((pl.first() + "\n").str.join()).item().encode())
