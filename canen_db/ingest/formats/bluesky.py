"""Bluesky. In both formats, a post's id is its at:// address and its author is a DID."""

import polars as pl

from canen_db.ingest.formats.format import Format, extras, first, paths, under

_POST = "app.bsky.feed.post"


def _post_fields(record: str) -> dict[str, pl.Expr]:
    embedded = first(under(record, "embed.record.uri embed.record.record.uri"))
    return paths(
        text=f"{record}.text",
        # The Python client writes keys in snake case.
        created_at=under(record, "createdAt created_at"),
        reply_to=f"{record}.reply.parent.uri",
    ) | {
        # A repost is a separate record with no text, so a post is never a retweet.
        "is_retweet": pl.lit(False),
        "lang": first(under(record, "langs.0 langs")).str.extract(r"([a-zA-Z]+)"),
        # An embedded record can also be a list or a feed, which does not make a quote.
        "quote_of": pl.when(embedded.str.contains(_POST, literal=True)).then(embedded),
    }


JETSTREAM = Format(
    "Bluesky Jetstream",
    required=("did", "time_us", "commit.collection identity.did account.did"),
    fields=_post_fields("commit.record")
    | {
        "tweet_id": pl.format("at://{}/{}/{}", "did", "commit.collection", "commit.rkey"),
        "user_id": pl.col("did"),
    },
    is_notice=pl.col("time_us").is_not_null()
    & (pl.col("commit.collection").ne_missing(_POST) | (pl.col("commit.operation") == "delete")),
    has_html_escapes=False,
)

HYDRATED = Format(
    "Bluesky",
    required=("uri", "author.did", "record.text"),
    fields=_post_fields("record")
    | paths(
        tweet_id="uri",
        user_id="author.did",
        followers="author.followersCount author.followers_count",
        friends="author.followsCount author.follows_count",
    )
    | extras(
        screen_name="author.handle",
        retweet_count="repostCount repost_count",
        favorite_count="likeCount like_count",
    ),
    has_html_escapes=False,
)
