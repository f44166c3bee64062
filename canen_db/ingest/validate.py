"""Turning a batch of rows into tweets, rejects and a count of skipped retweets."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from canen_db.errors import CanenError
from canen_db.ingest.columns import FIELDS
from canen_db.ingest.length import length
from canen_db.ingest.table import Batch
from canen_db.ingest.times import TimeReader
from canen_db.regions import POOLED, UNKNOWN

# How R, pandas and SQL dumps write a missing value. A text may be any of these, and a region "NA".
_MISSING = [
    "",
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "NaN",
    "nan",
    "NaT",
    "NULL",
    "null",
    "None",
    "\\N",
    "<NA>",
]
_TRUTH = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False),
}
_KINDS = {
    **dict.fromkeys(["tweet", "original", "post"], "tweet"),
    **dict.fromkeys(["reply", "replied_to"], "reply"),
    **dict.fromkeys(["quote", "quoted", "quote_tweet"], "quote"),
    **dict.fromkeys(["retweet", "retweeted", "repost"], "retweet"),
}
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
# 1.2316E+18, or a float past 2^53: the last digits are lost.
_ROUNDED = r"^\d(?:[.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d+$|^\d{16,}\.0+$"

_REJECT_SCHEMA = {"position": pl.Int64, "reason": pl.String, "record": pl.String}


@dataclass(frozen=True)
class Validated:
    tweets: pl.DataFrame
    rejects: pl.DataFrame
    n_skipped: int


@dataclass(frozen=True)
class Validator:
    """Validates the batches of one file. `mapping` gives the column of each field."""

    path: Path
    mapping: Mapping[str, str]
    times: TimeReader
    region: str | None
    keep_retweets: bool

    def validate(self, batch: Batch) -> Validated:
        cells = self._cells(batch.rows)
        self._refuse_rounded_ids(cells, batch.positions)
        tweets = cells.select(
            position=batch.positions,
            tweet_id=_id("tweet_id"),
            user_id=_id("user_id"),
            region=pl.lit(self.region) if self.region else pl.col("region").fill_null(UNKNOWN),
            created_at=self.times.read(cells["created_at"]),
            text=pl.col("text").str.replace_many(_ESCAPES),
            lang=pl.col("lang").str.to_lowercase(),
            kind=self._kind(),
            followers=_count("followers"),
            friends=_count("friends"),
            extra=self._extra(batch.rows),
        )
        reasons = _reasons(cells, tweets)
        skipped = tweets["kind"].eq_missing("retweet") & (not self.keep_retweets)
        rejected = reasons.is_not_null() & ~skipped
        rejects = pl.DataFrame(
            {
                "position": batch.positions.filter(rejected),
                "reason": reasons.filter(rejected),
                "record": batch.rows.filter(rejected).to_struct().struct.json_encode(),
            }
        )
        return Validated(
            tweets.remove(skipped | rejected).with_columns(length=length(pl.col("text"))),
            rejects.vstack(pl.DataFrame(batch.broken, schema=_REJECT_SCHEMA, orient="row")),
            int(skipped.sum()),
        )

    def _cells(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Return a column for every field: trimmed, and null where the value is missing."""
        cells = {}
        for field in FIELDS:
            name = self.mapping.get(field)
            cell = (
                rows[name] if name else pl.Series(dtype=pl.String).extend_constant(None, len(rows))
            )
            if field != "created_at" or cell.dtype == pl.String:
                cell = cell.cast(pl.String)
                if not field.endswith("text"):
                    missing = [mark for mark in _MISSING if (field, mark) != ("region", "NA")]
                    cell = cell.str.strip_chars().replace(missing, None)
            cells[field] = cell
        # Some exports fill full_text only for the tweets that `text` cuts short.
        text = pl.coalesce(pl.col("text").replace("", None), "short_text")
        frame = pl.DataFrame(cells).with_columns(text)
        if "time_of_day" not in self.mapping:
            return frame
        day = pl.col("created_at").cast(pl.String).str.replace(r"[ T]00:00:00(?:\.0+)?$", "")
        joined = pl.when(~day.str.contains(":")).then(day + " " + pl.col("time_of_day"))
        return frame.with_columns(
            created_at=pl.coalesce(joined, pl.col("created_at").cast(pl.String))
        )

    def _refuse_rounded_ids(self, cells: pl.DataFrame, positions: pl.Series) -> None:
        for field in ("tweet_id", "user_id"):
            if len(found := cells[field].str.contains(_ROUNDED).arg_true()):
                raise CanenError(
                    f"In {self.path}, the {field} {cells[field][found[0]]} at position "
                    f"{positions[found[0]]} has been rounded, probably by a spreadsheet, so "
                    f"different ones would be taken for the same. Export the ids as text, use "
                    f"another column with --map {field}=COLUMN, or none with --map {field}=."
                )

    def _kind(self) -> pl.Expr:
        """A field that says whether a post is a retweet decides. Without one, its text does."""
        stated = _lookup("kind", _KINDS)

        def says(flag: str, parent: str) -> pl.Expr:
            has_parent = ~pl.col(parent).str.to_lowercase().is_in(["0", "-1", "false"])
            by_parent = has_parent.fill_null(False) if parent in self.mapping else None
            return pl.coalesce(_lookup(flag, _TRUTH), by_parent)

        looks_retweeted = pl.col("text").str.strip_chars_start().str.starts_with("RT @")
        is_retweet = pl.coalesce(
            says("is_retweet", "retweet_of"), stated == "retweet", looks_retweeted
        )
        return (
            pl.when(is_retweet | (stated == "retweet"))
            .then(pl.lit("retweet"))
            .when(stated.is_not_null())
            .then(stated)
            .when(says("is_quote", "quote_of"))
            .then(pl.lit("quote"))
            .when(says("is_reply", "reply_to"))
            .then(pl.lit("reply"))
            .otherwise(pl.lit("tweet"))
        )

    def _extra(self, rows: pl.DataFrame) -> pl.Series | pl.Expr:
        # The ids of the posts replied to or quoted are kept: `kind` says less than they do.
        used = {name for field, name in self.mapping.items() if not field.endswith(("_of", "_to"))}
        others = [
            rows[name].cast(pl.String).replace("", None)
            for name in rows.columns
            if name not in used
        ]
        if not others:
            return pl.lit(None, pl.String)
        return pl.DataFrame(others).to_struct().struct.json_encode()


def _id(field: str) -> pl.Expr:
    """pandas writes the integer 12 as 12.0 in a column that has gaps."""
    return pl.col(field).str.replace(r"^(\d+)\.0+$", "${1}")


def _lookup(field: str, meanings: Mapping[str, object]) -> pl.Expr:
    return pl.col(field).str.to_lowercase().replace_strict(meanings, default=None)


def _count(field: str) -> pl.Expr:
    whole = pl.col(field).str.replace(r"[.,]00?$", "")
    is_count = whole.str.contains(r"^(?:\d+|\d{1,3}(?:[,.'’\s]\d{3})+)$")
    digits = pl.when(is_count).then(whole.str.replace_all(r"[,.'’\s]", ""))
    scientific = pl.when(whole.str.contains(r"[eE]")).then(
        whole.cast(pl.Float64, strict=False).round()
    )
    return pl.coalesce(digits.cast(pl.Int64, strict=False), scientific.cast(pl.Int64, strict=False))


def _reasons(cells: pl.DataFrame, tweets: pl.DataFrame) -> pl.Series:
    """Return why each row cannot be stored, or null where it can."""

    def unreadable(field: str, read: pl.Expr | pl.Series, expected: str) -> pl.Expr:
        message = pl.format(f"its {field} '{{}}' is not {expected}", pl.col(field).cast(pl.String))
        return pl.when(read.is_null()).then(message)

    no_text = ~pl.col("text").str.contains(r"\S").fill_null(False)
    reasons = pl.coalesce(
        pl.when(no_text).then(pl.lit("it has no text")),
        pl.when(tweets["region"].str.to_lowercase() == POOLED).then(
            pl.lit(f"its region is '{POOLED}', the name kept for all regions together")
        ),
        unreadable("created_at", tweets["created_at"], "a date (see --date-format)"),
        unreadable("kind", _lookup("kind", _KINDS), "tweet, reply, quote or retweet"),
        *(
            unreadable(flag, _lookup(flag, _TRUTH), "true or false")
            for flag in ("is_retweet", "is_reply", "is_quote")
        ),
        *(unreadable(count, tweets[count], "a whole number") for count in ("followers", "friends")),
    )
    return cells.select(reasons).to_series()
