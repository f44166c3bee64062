"""A field's values as people's programs write them, made plain."""

import polars as pl

from canen_db.ingest import escapes
from canen_db.ingest.columns import FIELDS
from canen_db.ingest.layout import Layout

# How R, pandas and SQL dumps write a missing value. A text may be any of these, and a region "NA".
_MISSING = r"|NA|N/A|n/a|#N/A|NaN|nan|NaT|NULL|null|None|\N|<NA>".split("|")  # noqa: SIM905
# `following` is also Twitter's flag for whether the collector follows the author.
_NO_COUNT = ["true", "True", "TRUE", "false", "False", "FALSE"]
# With the fields that only a format can give.
_ALL = (*FIELDS, "retweeted_text", "is_cut", "shows_retweets")


def cells(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Return a column for every field: trimmed, and null where the value is missing."""
    given = {field: layout.fields[field] for field in _ALL if field in layout.fields}
    frame = rows.lazy().select(**given, is_notice=layout.is_notice).collect()
    is_typed = isinstance(frame.schema.get("created_at"), pl.Datetime)
    as_text = [field for field in given if not (field == "created_at" and is_typed)]
    texts = [field for field in as_text if field.endswith("text")]
    others = [field for field in as_text if field not in texts]
    frame = frame.with_columns(pl.col(as_text).cast(pl.String))
    frame = frame.with_columns(pl.col(others).str.strip_chars())
    # Only a table has been through R or Python.
    if not layout.is_open and not layout.is_own:
        frame = frame.with_columns(escapes.undone(pl.col(field)).alias(field) for field in texts)
    frame = frame.with_columns(
        *(pl.when(~pl.col(field).is_in(_missing(field))).then(field) for field in others),
        *(pl.lit(None, pl.String).alias(field) for field in _ALL if field not in given),
    )
    return frame.with_columns(_with_clock()) if "time_of_day" in layout.fields else frame


def _missing(field: str) -> list[str]:
    marks = [mark for mark in _MISSING if (field, mark) != ("region", "NA")]
    return marks + _NO_COUNT * (field == "friends")


def _with_clock() -> pl.Expr:
    """Add the time of day to a date without one. A typed one has midnight, and maybe a zone."""
    time = pl.col("created_at").cast(pl.String)
    midnight = r"[ T]00:00:00(?:\.0+)?([+-][0-9:]+)?$"
    day = time.str.replace(midnight, "")
    has_no_clock = ~day.str.contains(r":|^\d{9}") & ~pl.col("time_of_day").str.contains(
        r"\d{4}\D\d|^\d{9}"
    )
    joined = day + " " + pl.col("time_of_day") + time.str.extract(midnight).fill_null("")
    return pl.coalesce(pl.when(has_no_clock).then(joined), time).alias("created_at")


def count(cells: pl.Series) -> pl.Series:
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
