"""Mastodon. Its `id`s hold only within one server, so posts go by address and authors by name."""

import html
import re

import polars as pl

from canen_db.ingest.formats.format import Format, extras, first, mended, paths

_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,30});"


def _unescape(text: str) -> str:
    return re.sub(_ENTITY, lambda found: html.unescape(found[0]), text)


def _plain(content: pl.Expr) -> pl.Expr:
    """Servers let only a few tags through. A link's hidden parts are kept, so it stays a link."""
    text = (
        content.str.replace_all(r"(?i)<br\s*/?>|</li>", "\n")
        .str.replace_all(r"(?i)</(?:p|blockquote|pre|h\d)>\s*", "\n\n")
        .str.replace_all(r"""</?[a-zA-Z](?:"[^"<]*"|[^"<>])*>""", "")
        .str.strip_chars_end("\n")
    )
    return mended(text, _ENTITY, _unescape)


# `acct` names the server only if it is another than the one that was asked.
_name = pl.col("account.acct")
_server = pl.col("account.url").str.extract(r"//([^/]+)")

STATUS = Format(
    "Mastodon",
    marks=("content", "account.acct"),
    fields={
        "text": _plain(first("reblog.content content")),
        "user_id": pl.coalesce(
            pl.when(~_name.str.contains("@")).then(_name + "@" + _server), _name
        ),
    }
    | paths(
        tweet_id="uri id",
        created_at="created_at",
        lang="language",
        retweet_of="reblog.uri reblog.id",
        reply_to="in_reply_to_id",
        quote_of="quote.quoted_status.id quote.quoted_status_id quote_id",
        followers="account.followers_count",
        friends="account.following_count",
    )
    | extras(
        id="id",
        screen_name="account.acct",
        source="application.name",
        spoiler_text="spoiler_text",
        retweet_count="reblogs_count",
        favorite_count="favourites_count",
    ),
    is_escaped=False,
)
