"""Turning a batch of rows into tweets, rejects and counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.files import limits, spreadsheets
from canen_db.ingest import ids, kinds, times, values
from canen_db.ingest.columns import EXTRA
from canen_db.ingest.formats.format import PART
from canen_db.ingest.layout import Layout
from canen_db.ingest.length import length
from canen_db.ingest.reading import Reading, tallies
from canen_db.ingest.table import Batch

ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
# A dict or an object, as Python prints it.
_OBJECT = r"^(?:\{.*:|[\w.]+\(\w+=|<\w+[ .].*[=>])"


@dataclass(frozen=True)
class Validated:
    """Each frame has a column `file_number`."""

    tweets: pl.DataFrame
    rejects: pl.DataFrame
    # What `Reading.add` takes, for each file.
    tallies: pl.DataFrame


def validate(batch: Batch, readings: Sequence[Reading]) -> Validated:
    """`readings` has the file of each part. They share a layout."""
    layout, options = readings[0].layout, readings[0].options
    rows = batch.rows.with_columns(batch.places["part"].alias(PART))
    if layout.is_guarded:
        rows = rows.with_columns(pl.col(pl.String).str.replace(f"^'({spreadsheets.FORMULA})", "$1"))
    cells = values.cells(rows, layout).hstack(batch.places)
    ids.refuse_floats(cells, [one.name for one in readings])
    cells = cells.hstack(times.read(cells["created_at"], options.date_format, options.timezone))

    def of_file(given: list[object], dtype: type[pl.DataType]) -> pl.Series:
        return pl.Series(given, dtype=dtype).gather(cells["part"])

    cells = cells.with_columns(
        file_number=of_file([one.number for one in readings], pl.Int32),
        region=pl.coalesce(
            of_file([one.region for one in readings], pl.String), ids.plain("region")
        ),
        user_id=pl.coalesce(of_file([one.author for one in readings], pl.String), "user_id"),
        read_time=pl.coalesce("day_first", "month_first"),
        read_kind=kinds.kind(layout.fields),
        read_followers=values.count(cells["followers"]),
        read_friends=values.count(cells["friends"]),
    )
    is_retweet = pl.col("read_kind") == "retweet"
    is_notice = pl.col("is_notice") | (pl.col("has_notice") & pl.col("text").is_null())
    is_sound = pl.col("fault").is_null()
    cells = cells.with_columns(
        reason=_reason(layout),
        looks_retweeted=kinds.looks_retweeted() & ~is_retweet,
        is_notice=is_notice & is_sound,
        is_skipped_retweet=is_retweet & ~is_notice & is_sound & (not options.keep_retweets),
    )
    is_post = ~cells["is_skipped_retweet"] & ~cells["is_notice"]
    is_kept = is_post & cells["reason"].is_null()
    return Validated(
        _tweets(cells.filter(is_kept), rows.filter(is_kept), layout),
        _rejects(cells.filter(is_post & ~is_kept), rows.filter(is_post & ~is_kept)),
        tallies(cells.with_columns(is_kept=is_kept)),
    )


def _reason(layout: Layout) -> pl.Expr:
    """Return why a row cannot be stored, or null where it can."""

    def unreadable(field: str, read: pl.Expr, expected: str) -> pl.Expr | None:
        if field not in layout.fields:
            return None
        value = pl.when(read.is_null()).then(pl.col(field)).cast(pl.String).str.head(100)
        remedy = "see --date-format" if field == "created_at" else f"--map {field}= ignores it"
        return f"its {field} '" + value + f"' is not {expected} ({remedy})"

    text = pl.col("text")
    is_too_long = pl.max_horizontal(pl.col("text", "retweeted_text").str.len_chars())
    return pl.coalesce(
        pl.col("fault"),
        pl.when(~text.str.contains(r"\S").fill_null(False)).then(pl.lit("it has no text")),
        pl.when(is_too_long > limits.MAX_TEXT_LENGTH).then(pl.lit(limits.TEXT_TOO_LONG)),
        pl.when(pl.col("region").str.to_lowercase() == POOLED).then(
            pl.lit(f"its region is '{POOLED}', the name kept for all regions together")
        ),
        *(
            pl.when(pl.col(field).str.contains(_OBJECT)).then(
                pl.lit(
                    f"its {field} is a whole object (ingest the JSON that the table was made from)"
                )
            )
            for field in ("tweet_id", "user_id", "region")
        ),
        unreadable("created_at", pl.col("read_time"), "a date"),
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
        text = text.str.replace_many(ESCAPES)
    return cells.select(
        "file_number",
        "position",
        tweet_id=ids.plain("tweet_id"),
        user_id=ids.plain("user_id"),
        region=pl.col("region").str.normalize("NFC").fill_null(UNKNOWN),
        created_at="read_time",
        if_month_first=pl.when(pl.col("month_first") != pl.col("read_time")).then("month_first"),
        text=text,
        lang=pl.col("lang").str.to_lowercase(),
        kind="read_kind",
        looks_retweeted="looks_retweeted",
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
    is_oversize = pl.col("reason").is_in(limits.OVERSIZE)
    kept = pl.when(is_oversize).then(record.str.head(limits.KEPT_OF_OVERSIZE)).otherwise(record)
    return cells.select("file_number", "position", "reason", record=kept)
