"""Loading files: each is validated into a staging folder, then all are inserted together.

The database is not held while files are read, and an error in any file stores nothing.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import polars as pl

from canen_db.errors import CanenError
from canen_db.ingest import columns, formats, reloads
from canen_db.ingest.source import Source, first_reject
from canen_db.ingest.times import TimeReader
from canen_db.ingest.validate import Validator
from canen_db.regions import POOLED
from canen_db.store.database import Connection, Database, next_id, records, value
from canen_db.store.sql_files import literal, query


@dataclass(frozen=True)
class Options:
    region: str | None = None
    # The column of each field, where it is not to be recognised by name. '' is no column.
    chosen: Mapping[str, str] = field(default_factory=dict)
    keep_retweets: bool = False
    encoding: str = "utf-8"
    date_format: str | None = None

    def __post_init__(self) -> None:
        columns.check_fields(self.chosen)
        if self.region is not None and self.region.lower() in ("", POOLED):
            raise CanenError(
                f"A region cannot be named '{self.region}'. Choose a name other than "
                f"'{POOLED}', which stands for all regions together."
            )
        if self.region and self.chosen.get("region"):
            raise CanenError("Give either --region or --map region=COLUMN, not both.")


def load(db: Database, paths: Sequence[Path], options: Options) -> list[Source]:
    with db.scratch() as staging:
        staged = []
        for number, path in enumerate(paths):
            with db.reporter.bar(f"Reading {path.name}") as advance:
                staged.append(_stage(db, path, options, staging, number, advance))
        with db.reporter.bar("Storing"), db.write() as con:
            sources = _insert(
                con, staging, pl.DataFrame(staged, schema_overrides={"region": pl.String})
            )
            for source in sources:
                _refuse_if_unreadable(con, source)
                reloads.check(con, source, db.reporter)
    return sources


def _stage(
    db: Database,
    path: Path,
    options: Options,
    staging: Path,
    number: int,
    advance: Callable[[float], None],
) -> dict[str, object]:
    """Write a file's tweets and rejects to the staging folder, and return its row of counts."""
    chosen = {**options.chosen, **({"region": ""} if options.region else {})}
    table = formats.read(path, options.encoding, partial(columns.names_text, chosen=chosen))
    mapping = columns.map_columns(path, table, chosen)
    for line in table.above:
        db.reporter.warn(f"{path.name}: taken for a title above the header: {line[:100]}")
    if table.nested:
        db.reporter.note(f"{path.name}: not kept, being nested: {', '.join(table.nested)}.")
    times = TimeReader(path, options.date_format)
    validator = Validator(path, mapping, times, options.region, options.keep_retweets)
    n_read = n_skipped = last_position = 0
    for batch in table.batches:
        valid = validator.validate(batch)
        for name, frame in (("tweets", valid.tweets), ("rejects", valid.rejects)):
            target = staging / f"{name}-{number:08}-{n_read:012}.parquet"
            frame.with_columns(file_number=number).write_parquet(target, compression="lz4")
        n_read += len(batch.rows) + len(batch.broken)
        n_skipped += valid.n_skipped
        last_position = batch.positions[-1] if len(batch.rows) else last_position
        advance(len(batch.rows))
    if not n_read:
        raise CanenError(f"{path} has no records, only the names of columns. Nothing was stored.")
    return {
        "file_number": number,
        "path": str(path).encode(errors="replace").decode(),
        "format": table.format,
        "mapping": json.dumps(mapping),
        "region": options.region,
        "n_read": n_read,
        "n_skipped": n_skipped,
        "last_position": last_position,
    }


def _insert(con: Connection, staging: Path, files: pl.DataFrame) -> list[Source]:
    first_id = next_id(con, "sources", "source_id")
    last_key = value(con, "select last_tweet_key from internal.canen_db")
    positions = pl.col("last_position")
    files = files.with_columns(
        source_id=pl.col("file_number") + first_id,
        key_before=last_key + positions.cum_sum() - positions,
    )
    con.register("staged_files", files.to_arrow())
    for name in ("tweets", "rejects"):
        parts = ", ".join(literal(str(part)) for part in sorted(staging.glob(f"{name}-*")))
        con.execute(
            f"create temp view staged_{name} as from read_parquet([{parts}], hive_partitioning = 0)"
        )
    con.execute(query("ingest/insert"))
    new = "select * exclude (ingested_at) from sources where source_id >= ? order by source_id"
    return [Source(**row) for row in records(con, new, [first_id])]


def _refuse_if_unreadable(con: Connection, source: Source) -> None:
    if source.n_rejected and not source.n_stored + source.n_duplicate:
        position, reason = first_reject(con, source)
        raise CanenError(
            f"No tweet of {source.path} could be stored. The record at position {position} was "
            f"rejected because {reason}. Nothing was changed. Mend the file, or choose other "
            "columns with --map FIELD=COLUMN."
        )
