"""Turning a batch of rows into tweets, rejects and counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from canen_db import spreadsheets
from canen_db.ingest import ids, kinds, limits, times
from canen_db.ingest.columns import EXTRA, FIELDS
from canen_db.ingest.formats.format import PART
from canen_db.ingest.layout import Layout
from canen_db.ingest.length import length
from canen_db.ingest.options import Options
from canen_db.ingest.reading import Reading
from canen_db.ingest.table import Batch
from canen_db.regions import POOLED, UNKNOWN

# How R, pandas and SQL dumps write a missing value. A text may be any of these, and a region "NA".
_MISSING = r"|NA|N/A|n/a|#N/A|NaN|nan|NaT|NULL|null|None|\N|<NA>".split("|")  # noqa: SIM905
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
# Fields that only a format can give.
_OF_FORMATS = ("retweeted_text", "is_cut")


@dataclass(frozen=True)
class Validated:
    """Each frame has a column `file_number`."""

    tweets: pl.DataFrame
    rejects: pl.DataFrame
    # What `Reading.count` takes, for each file.
    tallies: pl.DataFrame


def validate(
    batch: Batch, layout: Layout, readings: Sequence[Reading], options: Options
) -> Validated:
    """`readings` has the file of each part."""
    rows = batch.rows.with_columns(batch.places["part"].alias(PART))
    if layout.is_guarded:
        rows = rows.with_columns(pl.col(pl.String).str.replace(f"^'({spreadsheets.FORMULA})", "$1"))
    cells = _cells(rows, layout).hstack(batch.places)
    ids.refuse_rounded(cells, [one.name for one in readings], readings[0].is_sheet)
    cells = cells.hstack(times.read(cells["created_at"], options.date_format, options.timezone))

    def of_file(values: list[object], dtype: type[pl.DataType]) -> pl.Series:
        return pl.Series(values, dtype=dtype).gather(cells["part"])

    day_first, month_first = pl.col("day_first"), pl.col("month_first")
    cells = cells.with_columns(
        file_number=of_file([one.number for one in readings], pl.Int32),
        region=pl.coalesce(of_file([one.region for one in readings], pl.String), "region"),
        user_id=pl.coalesce(of_file([one.author for one in readings], pl.String), "user_id"),
        read_time=pl.coalesce(day_first, month_first),
        read_kind=kinds.kind(layout.fields),
        read_followers=_count(cells["followers"]),
        read_friends=_count(cells["friends"]),
    )
    is_skipped = pl.col("read_kind").eq("retweet") & (not options.keep_retweets)
    cells = cells.with_columns(
        reason=_reason(layout, "fault" in cells.columns),
        is_retweet=is_skipped & ~pl.col("is_notice"),
    )
    if "fault" in cells.columns:
        is_sound = pl.col("fault").is_null()
        cells = cells.with_columns(pl.col("is_retweet", "is_notice") & is_sound)
    is_post = ~cells["is_retweet"] & ~cells["is_notice"]
    is_kept = is_post & cells["reason"].is_null()
    return Validated(
        _tweets(cells.filter(is_kept), rows.filter(is_kept), layout),
        _rejects(cells.filter(is_post & ~is_kept), rows.filter(is_post & ~is_kept)),
        _tallies(cells.with_columns(is_kept=is_kept), list(options.map)),
    )


def _cells(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Return a column for every field: trimmed, and null where the value is missing."""
    cells = {}
    for field in (*FIELDS, *_OF_FORMATS):
        if (cell := layout.fields.get(field)) is None:
            cell = pl.repeat(None, pl.len(), dtype=pl.String)
        elif field.endswith("text"):
            cell = cell.cast(pl.String)
        elif field != "created_at" or rows.head(0).select(cell).dtypes == [pl.String]:
            missing = [mark for mark in _MISSING if (field, mark) != ("region", "NA")]
            cell = cell.cast(pl.String).str.strip_chars()
            cell = pl.when(~cell.is_in(missing)).then(cell)
        cells[field] = cell
    frame = rows.lazy().select(**cells, is_notice=layout.is_notice).collect()
    if "time_of_day" not in layout.fields:
        return frame
    day = pl.col("created_at").cast(pl.String).str.replace(r"[ T]00:00:00(?:\.0+)?$", "")
    joined = pl.when(~day.str.contains(":")).then(day + " " + pl.col("time_of_day"))
    return frame.with_columns(created_at=pl.coalesce(joined, pl.col("created_at").cast(pl.String)))


def _count(cells: pl.Series) -> pl.Series:
    counts = cells.cast(pl.UInt32, strict=False).cast(pl.Int64)
    if counts.null_count() == cells.null_count():
        return counts
    whole = pl.first().str.replace(r"[.,]00?$", "")
    is_count = whole.str.contains(r"^(?:\d+|\d{1,3}(?:[,.'’\s]\d{3})+)$")
    digits = pl.when(is_count).then(whole.str.replace_all(r"[,.'’\s]", ""))
    scientific = pl.when(whole.str.contains(r"[eE]")).then(
        whole.cast(pl.Float64, strict=False).round()
    )
    count = pl.coalesce(one.cast(pl.Int64, strict=False) for one in (digits, scientific))
    return cells.to_frame().select(count).to_series()


def _reason(layout: Layout, has_faults: bool) -> pl.Expr:
    """Return why a row cannot be stored, or null where it can."""

    def unreadable(field: str, read: pl.Expr, expected: str) -> pl.Expr | None:
        if field not in layout.fields:
            return None
        value = pl.when(read.is_null()).then(pl.col(field)).cast(pl.String).str.head(100)
        return f"its {field} '" + value + f"' is not {expected}"

    text = pl.col("text")
    is_too_long = pl.max_horizontal(pl.col("text", "retweeted_text").str.len_chars())
    return pl.coalesce(
        pl.col("fault") if has_faults else None,
        pl.when(~text.str.contains(r"\S").fill_null(False)).then(pl.lit("it has no text")),
        pl.when(is_too_long > limits.LONGEST_TEXT).then(pl.lit(limits.TEXT_TOO_LONG)),
        pl.when(pl.col("region").str.to_lowercase() == POOLED).then(
            pl.lit(f"its region is '{POOLED}', the name kept for all regions together")
        ),
        *(
            pl.when(pl.col(field).str.starts_with("{") & pl.col(field).str.contains(":")).then(
                pl.lit(f"its {field} is a whole object, and not an id or a name")
            )
            for field in ("tweet_id", "user_id")
        ),
        unreadable("created_at", pl.col("read_time"), "a date (see --date-format)"),
        unreadable("kind", kinds.stated(), "tweet, reply, quote or retweet"),
        *(unreadable(flag, kinds.truth(flag), "true or false") for flag in kinds.FLAGS),
        unreadable("followers", pl.col("read_followers"), "a whole number"),
        unreadable("friends", pl.col("read_friends"), "a whole number"),
    )


def _tweets(cells: pl.DataFrame, rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    text = pl.col("text")
    if cells["retweeted_text"].count():
        # A retweet's own text is the original's, cut short, after "RT @name: ".
        original = pl.when(pl.col("retweeted_text") != "").then("retweeted_text")
        text = pl.coalesce(text.str.extract(r"^(RT @\w+: )") + original, text)
    if layout.format is None or layout.format.is_escaped:
        text = text.str.replace_many(_ESCAPES)
    return cells.select(
        "file_number",
        "position",
        tweet_id=ids.plain("tweet_id"),
        user_id=ids.plain("user_id"),
        region=pl.col("region").fill_null(UNKNOWN),
        created_at="read_time",
        if_month_first=pl.when(pl.col("month_first") != pl.col("read_time")).then("month_first"),
        text=text,
        lang=pl.col("lang").str.to_lowercase(),
        kind="read_kind",
        followers="read_followers",
        friends="read_friends",
        extra=_extra(rows, layout),
    ).with_columns(length=length(pl.col("text")))


def _extra(rows: pl.DataFrame, layout: Layout) -> pl.Series:
    extra: pl.Expr
    if "extra" in layout.fields:
        whole = layout.fields["extra"]
        extra = pl.when(whole.str.json_path_match("$").str.starts_with("{")).then(whole)
    elif layout.extra:
        values = {name: layout.fields[EXTRA + name].cast(pl.String) for name in layout.extra}
        filled = (pl.when(value != "").then(value).alias(name) for name, value in values.items())
        extra = pl.struct(*filled).struct.json_encode()
    else:
        extra = pl.repeat(None, pl.len(), dtype=pl.String)
    return rows.select(extra).to_series()


def _rejects(cells: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    if "record" in cells.columns:
        record = cells["record"]
    else:
        record = rows.drop(PART).to_struct().struct.json_encode()
    is_oversize = pl.col("reason").is_in([limits.TOO_LONG, limits.TOO_DEEP, limits.TEXT_TOO_LONG])
    kept = pl.when(is_oversize).then(record.str.head(limits.KEPT_OF_OVERSIZE)).otherwise(record)
    return cells.select("file_number", "position", "reason", record=kept)


def _tallies(cells: pl.DataFrame, chosen: Sequence[str]) -> pl.DataFrame:
    day_first, month_first = pl.col("day_first"), pl.col("month_first")
    return cells.group_by("file_number").agg(
        n_read=pl.len(),
        n_retweets=pl.col("is_retweet").sum(),
        n_notices=pl.col("is_notice").sum(),
        n_kept=pl.col("is_kept").sum(),
        n_cut_texts=(pl.col("is_kept") & pl.col("is_cut").is_in(["true", "True", "TRUE"])).sum(),
        n_twice=(pl.col("is_kept") & pl.col("is_twice")).sum(),
        n_day_first=(day_first.is_not_null() & month_first.is_null()).sum(),
        n_month_first=(day_first.is_null() & month_first.is_not_null()).sum(),
        doubtful_date=pl.col("created_at").filter(day_first != month_first).first(),
    )
