"""Tables with habits of their own. The fields that are not given here go by name."""

import json

import polars as pl

from canen_db.files.surrogates import whole
from canen_db.ingest.formats.format import PART, Format, first, mended, paths

_JSON_STRING = r'^"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$'


def _twarc_text(text: pl.Expr) -> pl.Expr:
    """twarc-csv writes either every text as a JSON string, or each line break as \\n."""
    are_json = (text.str.contains(_JSON_STRING).mean() > 0.5).over(PART)
    decoded = mended(pl.when(are_json).then(text), _JSON_STRING, lambda one: whole(json.loads(one)))
    return pl.coalesce(decoded, text.str.replace_all(r"\n", "\n", literal=True))


def _twarc_reference(kind: str) -> pl.Expr:
    """Early versions leave the references as a list. Their `type` column is no tweet's kind."""
    listed = pl.col("referenced_tweets").str.extract(rf"""\btype["']? ?[:=] ?["']?({kind})\b""")
    return pl.coalesce(pl.col(f"referenced_tweets.{kind}.id").replace("", None), listed)


TWARC_CSV = Format(
    "twarc-csv",
    marks=(
        "text",
        "author_id",
        "referenced_tweets referenced_tweets.retweeted.id public_metrics.retweet_count",
    ),
    fields={
        "text": _twarc_text(first("note_tweet.text text")),
        **paths(
            tweet_id="id",
            user_id="author_id",
            followers="author.public_metrics.followers_count",
            friends="author.public_metrics.following_count",
        ),
        "retweet_of": _twarc_reference("retweeted"),
        "reply_to": _twarc_reference("replied_to"),
        "quote_of": _twarc_reference("quoted"),
    },
    is_partial=True,
)

_RTWEET_IDS = {
    "tweet_id": "status_id",
    "user_id": "user_id",
    "retweet_of": "retweet_status_id",
    "reply_to": "reply_to_status_id",
    "quote_of": "quoted_status_id",
}

RTWEET = Format(
    "rtweet",
    marks=("status_id", "text", "screen_name user_id"),
    fields=paths(text="text", retweeted_text="retweet_text")
    # An x before each id keeps spreadsheets from rounding it.
    | {field: pl.col(name).str.replace(r"^x(\d+)$", "${1}") for field, name in _RTWEET_IDS.items()},
    is_partial=True,
)

# Since late 2010, an id holds its time: milliseconds, above 22 other bits.
_id = pl.col("id").cast(pl.Int64, strict=False)
_seconds_in_id = pl.when(_id >= 10**16).then((_id // 2**22 + 1_288_834_974_657) // 1000)

TWINT = Format(
    "twint",
    marks=("tweet", "conversation_id", "retweet", "quote_url"),
    fields=paths(is_retweet="retweet", quote_of="quote_url")
    | {
        "is_reply": pl.col("conversation_id") != pl.col("id"),
        # twint writes the collector's local time, with the offset of the day of collecting.
        "created_at": pl.coalesce(
            _seconds_in_id.cast(pl.String),
            pl.concat_str("date", "time", "timezone", separator=" ", ignore_nulls=True),
        ),
    },
    is_partial=True,
)

EXPORT = Format(
    "canen-db export",
    marks=("tweet_id", "user_id", "region", "created_at", "text", "kind", "length"),
    fields=paths(text="text", length="length", extra="extra"),
    is_escaped=False,
    is_partial=True,
)
