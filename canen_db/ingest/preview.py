"""A dry run: how the start of each file would be read. No database is involved."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from canen_db.base.console import Console
from canen_db.base.errors import CanenError
from canen_db.files import inputs
from canen_db.ingest import summary
from canen_db.ingest.batches import Batches
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.reading import Reading

_N_ROWS = 5


@dataclass(frozen=True)
class Preview:
    path: str
    format: str
    # The columns that each field is taken from, and the keys of `extra`.
    mapping: dict[str, list[str]]
    extra: list[str]
    # The first tweets. An id that will be derived is null here.
    rows: pl.DataFrame
    # Of the records that were looked at, which are all of them only if `is_whole`.
    n_read: int
    n_skipped: int
    n_rejected: int
    is_whole: bool


def preview(given: Iterable[object], options: IngestOptions, console: Console) -> list[Preview]:
    left_out: list[str] = []
    batches = Batches(inputs.expand(given, left_out), options, only_start=True)
    firsts = defaultdict(list)
    for valid in batches:
        empty = valid.tweets.clear()
        starts = valid.tweets.filter(pl.int_range(pl.len()).over("file_number") < _N_ROWS)
        for (number,), rows in starts.partition_by("file_number", as_dict=True).items():
            firsts[number].append(rows)
    said = [(one.name, caution) for one in batches.readings for caution in _cautions(one)]
    summary.warn(console, batches, left_out, said)
    return [_preview(one, pl.concat([empty, *firsts[one.number]])) for one in batches.readings]


def _cautions(reading: Reading) -> list[str]:
    try:
        reading.check()
    except CanenError as error:
        if reading.is_whole:
            raise
        return [f"unless later records settle it, the load will stop. {error}"]
    if not reading.first_reject:
        return []
    position, reason = reading.first_reject
    return [f"the record at position {position} would be rejected because {reason}."]


def _preview(reading: Reading, tweets: pl.DataFrame) -> Preview:
    if reading.is_month_first:
        tweets = tweets.with_columns(created_at=pl.coalesce("if_month_first", "created_at"))
    if reading.text_decides:
        tweets = tweets.with_columns(
            kind=pl.when("looks_retweeted").then(pl.lit("retweet")).otherwise("kind")
        ).remove(pl.col("looks_retweeted") & (not reading.options.keep_retweets))
    counts = reading.counts
    return Preview(
        reading.name,
        reading.layout.name,
        reading.layout.mapping,
        reading.layout.extra,
        tweets.drop("file_number", "if_month_first", "looks_retweeted").head(_N_ROWS),
        counts["n_read"],
        reading.n_retweets + counts["n_notices"],
        reading.n_rejected,
        reading.is_whole,
    )
