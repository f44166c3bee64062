"""Exporting a selection of tweets."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import polars as pl

from canen_db.base.errors import CanenError, unknown
from canen_db.base.regions import POOLED
from canen_db.base.wording import counted, listed
from canen_db.export import csv_writer, writers
from canen_db.files import output
from canen_db.filters.selection import explain_errors, resolve
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, value
from canen_db.store.sql_files import query
from canen_db.text.profiles import Profile

# A writer that escapes formulas returns their number.
_WRITERS: dict[str, Callable[[Iterable[pl.DataFrame], BinaryIO], int | None]] = {
    "parquet": writers.parquet,
    "csv": writers.csv,
    "jsonl": writers.json_lines,
    "ids": writers.ids,
}
_SUFFIXES = {
    "parquet": (".parquet", ".pq"),
    "csv": (".csv",),
    "jsonl": (".jsonl", ".ndjson"),
    "ids": (".ids",),
    "tokens": (".tokens",),
}
_ROWS_PER_BATCH = 100_000


@dataclass(frozen=True)
class ExportOptions:
    filter: str
    region: str
    seed: int
    profile: Profile  # Used only by the format 'tokens'.


def export(
    db: Database, options: ExportOptions, path: Path, format: str | None, replace: bool
) -> None:
    format = output.choose_format(path, format, _SUFFIXES, f"Give --format: {listed(_SUFFIXES)}.")
    if format == "parquet" and path != output.uncompressed(path):
        raise CanenError(f"Parquet is already compressed. Remove {path.suffix} from the name.")
    output.check(path, db.path, replace)
    with output.written(path) as file:
        if format == "tokens":
            amount = counted(_write_tokens(db, options, file), "sentence")
        else:
            noun = "id" if format == "ids" else "tweet"
            amount = counted(_write_rows(db, options, format, file), noun)
    db.console.note(f"Wrote {amount} to {path}.")


def _write_tokens(db: Database, options: ExportOptions, file: BinaryIO) -> int:
    from canen_db.jobs import streaming

    streamer = streaming.stream(db, options.filter, options.region, options.profile, options.seed)
    n_sentences = 0
    for batch in streamer.batches(epoch=0):
        sentences = streamer.sentences(*batch)
        file.write("".join(" ".join(words) + "\n" for words in sentences).encode())
        n_sentences += len(sentences)
    return n_sentences


def _write_rows(db: Database, options: ExportOptions, format: str, file: BinaryIO) -> int:
    n_rows = n_derived = 0

    def batches() -> Iterator[pl.DataFrame]:
        nonlocal n_rows, n_derived
        for arrow in rows.to_arrow_reader(_ROWS_PER_BATCH):
            batch = pl.DataFrame(arrow)
            if format == "ids":
                n_derived += int(batch["is_derived"].sum())
                batch = batch.remove("is_derived")
            n_rows += len(batch)
            yield batch
        if not n_rows:
            cause = "has no tweet that came with an id" if n_derived else "is empty"
            place = "" if options.region == POOLED else f" in {options.region}"
            raise CanenError(f"There is nothing to export: '{selection.name}' {cause}{place}.")

    with db.read() as con:
        regions = [*column(con, "select distinct region from tweets"), POOLED]
        if options.region not in regions:
            raise unknown("region", options.region, regions)
        selection = resolve(con, options.filter, options.seed, db.console)
        with explain_errors(selection), db.console.bar("Writing"):
            con.execute(f"create temp view selection as {selection.sql}")
            rows = con.sql(
                query("export/ids" if format == "ids" else "export/tweets"),
                params=[None if options.region == POOLED else options.region],
            )
            n_escaped = _WRITERS[format](batches(), file) or 0
            csv_writer.warn_about_escapes(db.console, n_escaped, "Parquet or JSON Lines")
            if format != "ids" and options.region == POOLED:
                _warn_about_copies(db, con)
    if n_derived:
        db.console.warn(f"Left out {counted(n_derived, 'tweet')} that came with no id.")
    return n_rows


def _warn_about_copies(db: Database, con: Connection) -> None:
    # Most databases have no copies, and then the selection need not be run again.
    if not value(con, "select count(*) from internal.later_copies"):
        return
    if n_tweets := value(con, query("export/n_in_several_regions")):
        db.console.warn(
            f"The table has {counted(n_tweets, 'tweet')} in several rows, one for each region that "
            "the tweet is stored under."
        )
