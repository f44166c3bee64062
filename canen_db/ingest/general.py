"""Loading general text. As with tweets, all files are staged, and then stored together."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.base.wording import listed
from canen_db.files import inputs
from canen_db.files.inputs import Input
from canen_db.files.sniffing import EmptyFileError, nothing_in
from canen_db.ingest import sources, summary, table
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.paragraphs import GeneralFile, Paragraph
from canen_db.ingest.sources import Source
from canen_db.ingest.table import Broken
from canen_db.store.database import Connection, Database
from canen_db.store.rows import next_id
from canen_db.store.sql_files import parquet_parts, query

_PARAGRAPHS = {
    "file_number": pl.Int32,
    "position": pl.Int64,
    "text": pl.String,
    "arrival": pl.Int64,
}
_SCHEMAS = {"paragraphs": _PARAGRAPHS, "rejects": table.REJECTS}


def load(
    db: Database, given: Iterable[object], options: IngestOptions, dry_run: bool
) -> list[Source]:
    if (
        dry_run
        or replace(options, map={}, encoding="utf-8") != IngestOptions()
        or {*options.map} - {"text"}
    ):
        raise CanenError(
            "With --general, the only other options are --encoding and --map text=KEY."
        )
    left_out: list[str] = []
    with db.scratch() as folder:
        staging = _Staging(folder)
        with db.console.bar("Reading"):
            files = list(_read_all(inputs.expand(given, left_out), options, staging, left_out))
        if not files:
            raise CanenError(
                "No file of general text was found there. A folder's files need an extension such "
                "as .txt or .jsonl; name any others by a pattern, as in 'text/*/wiki_*'."
            )
        with db.console.bar("Storing"), db.write() as con:
            first_id = next_id(con, "sources", "source_id")
            staging.insert(con, pl.DataFrame(files), first_id)
            loaded = sources.read(con, first_id)
    summary.report_general(db, loaded)
    if left_out:
        db.console.warn(f"Left out, being empty or not named like text: {listed(left_out, 10)}.")
    return loaded


class _Staging:
    """Rows on their way into Parquet files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows: dict[str, list[Sequence[object]]] = {name: [] for name in _SCHEMAS}
        self._arrivals, self._parts = count(1), count()
        self._n_bytes = 0

    def add(self, file_number: int, record: Paragraph | Broken) -> None:
        if isinstance(record, Broken):
            self._rows["rejects"].append((file_number, *record))
        else:
            self._rows["paragraphs"].append((file_number, *record, next(self._arrivals)))
        self._n_bytes += len(record[-1]) + 200
        if self._n_bytes > table.BYTES_A_BATCH:
            self._flush()

    def _flush(self) -> None:
        part = next(self._parts)
        for name, rows in self._rows.items():
            frame = pl.DataFrame(rows, _SCHEMAS[name], orient="row")
            frame.write_parquet(self._folder / f"{name}-{part:09}.parquet", compression="lz4")
            rows.clear()
        self._n_bytes = 0

    def insert(self, con: Connection, files: pl.DataFrame, first_id: int) -> None:
        self._flush()
        con.register("staged_files", files.with_row_index("source_id", first_id).to_arrow())
        for name in _SCHEMAS:
            con.execute(
                f"create temp view staged_{name} as select * exclude (file_number), file_number + "
                f"{first_id:d} as source_id from {parquet_parts(self._folder, name)}"
            )
        con.execute(query("ingest/insert_documents"))


def _read_all(
    found: Iterable[Input], options: IngestOptions, staging: _Staging, left_out: list[str]
) -> Iterator[dict[str, object]]:
    number = 0
    for one in found:
        try:
            yield _read(one, options, number, staging)
            number += 1
        except EmptyFileError:
            if not one.was_found:
                raise
            left_out.append(one.name)


def _read(one: Input, options: IngestOptions, number: int, staging: _Staging) -> dict[str, object]:
    """Stage a file's records, and return what `sources` is to say of it."""
    file = GeneralFile.opened(one, options)
    n_paragraphs, n_rejected, first_reject = 0, 0, None
    for record in file:
        staging.add(number, record)
        if isinstance(record, Broken):
            n_rejected, first_reject = n_rejected + 1, first_reject or record
        else:
            n_paragraphs += 1
    if first_reject and not n_paragraphs:
        raise CanenError(
            f"No paragraph of {one.name} could be stored. Line {first_reject.position} was "
            f"rejected because {first_reject.reason}. Nothing was changed. General text has a "
            "paragraph, or a JSON object, on each line."
        )
    if not n_paragraphs:
        raise nothing_in(one.name, "is empty", file.content.is_cut_off)
    return {
        "path": one.name,
        "format": file.format,
        "mapping": json.dumps({"text": [file.key]} if file.key else {}),
        "options": json.dumps({"encoding": options.encoding}),
        "is_cut_off": file.content.is_cut_off,
        "n_paragraphs": n_paragraphs,
        "n_rejected": n_rejected,
    }
