"""Reddit's comments, which are replies, and submissions."""

import polars as pl

from canen_db.ingest.formats.format import Format, extras, first, paths

_GONE = ["[deleted]", "[removed]", "[ Removed by Reddit ]", ""]


def _unless_gone(value: pl.Expr) -> pl.Expr:
    return pl.when(~value.is_in(_GONE)).then(value)


_title, _body = pl.col("title"), first("selftext body")
_is_submission = (_title != "").fill_null(False)
_text = pl.concat_str(
    _unless_gone(_title), _unless_gone(_body), separator="\n\n", ignore_nulls=True
)

ITEM = Format(
    "Reddit",
    marks=("created_utc", "subreddit subreddit_id link_id", "body title"),
    fields={
        "text": _text,
        # Comments and submissions are numbered apart, and t3_ is Reddit's mark of the second.
        "tweet_id": pl.when(_is_submission)
        .then("t3_" + pl.col("id").str.strip_prefix("t3_"))
        .otherwise("id"),
        "user_id": _unless_gone(pl.col("author")),
        "is_retweet": pl.lit(False),
        "is_reply": ~_is_submission,
    }
    | paths(created_at="created_utc", reply_to="parent_id", quote_of="crosspost_parent")
    | extras(subreddit="subreddit", score="score"),
    is_notice=(_text == "") & _body.is_in(_GONE[:-1]),
)
