"""Reddit. A submission is stored as a tweet, and a comment as a reply."""

import polars as pl

from canen_db.ingest.formats.format import Format, extras, first, paths

_DELETED = ["[deleted]", "[removed]", "[ Removed by Reddit ]", ""]


def _unless_deleted(value: pl.Expr) -> pl.Expr:
    return pl.when(~value.is_in(_DELETED)).then(value)


_title, _body = pl.col("title"), first("selftext body")
_is_submission = (_title != "").fill_null(False)
_text = pl.concat_str(
    _unless_deleted(_title), _unless_deleted(_body), separator="\n\n", ignore_nulls=True
)

ITEM = Format(
    "Reddit",
    required=("created_utc", "subreddit subreddit_id link_id", "body title"),
    fields={
        "text": _text,
        # A comment and a submission can share an id, so a submission gets Reddit's prefix t3_.
        "tweet_id": pl.when(_is_submission)
        .then("t3_" + pl.col("id").str.strip_prefix("t3_"))
        .otherwise("id"),
        "user_id": _unless_deleted(pl.col("author")),
        "is_retweet": pl.lit(False),
        "is_reply": ~_is_submission,
    }
    | paths(created_at="created_utc", reply_to="parent_id", quote_of="crosspost_parent")
    | extras(subreddit="subreddit", score="score"),
    is_notice=(_text == "") & _body.is_in(_DELETED[:-1]),
)
