"""Bluesky. A post's id is its at:// address in both formats, and its author the account's DID."""

import polars as pl

from canen_db.ingest.formats.format import Format, extras, first, paths, under

_POST = "app.bsky.feed.post"


def _post(record: str) -> dict[str, pl.Expr]:
    embedded = first(under(record, "embed.record.uri embed.record.record.uri"))
    return paths(
        text=f"{record}.text",
        # The Python client writes its names in snake case.
        created_at=under(record, "createdAt created_at"),
        reply_to=f"{record}.reply.parent.uri",
    ) | {
        # A repost is a record with no text, which a feed shows as the original by its own author.
        "is_retweet": pl.lit(False),
        "lang": first(under(record, "langs.0 langs")).str.extract(r"([a-zA-Z]+)"),
        # Lists and feeds are embedded in the same way.
        "quote_of": pl.when(embedded.str.contains(_POST, literal=True)).then(embedded),
    }


JETSTREAM = Format(
    "Bluesky Jetstream",
    marks=("did", "time_us", "commit.collection identity.did account.did"),
    fields=_post("commit.record")
    | {
        "tweet_id": pl.format("at://{}/{}/{}", "did", "commit.collection", "commit.rkey"),
        "user_id": pl.col("did"),
    },
    is_notice=pl.col("time_us").is_not_null()
    & (pl.col("commit.collection").ne_missing(_POST) | (pl.col("commit.operation") == "delete")),
    is_escaped=False,
)

HYDRATED = Format(
    "Bluesky",
    marks=("uri", "author.did", "record.text"),
    fields=_post("record")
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
    is_escaped=False,
)
