"""Mastodon. Its ids are local to a server, so posts use their URI and authors name@server."""

import html
import re

import polars as pl

from canen_db.ingest.formats.format import Format, extras, first, map_matching, paths

_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,30});"


def _unescape(text: str) -> str:
    return re.sub(_ENTITY, lambda match: html.unescape(match[0]), text)


def _html_to_text(content: pl.Expr) -> pl.Expr:
    """Convert a post's HTML to text. The invisible parts of a link are kept, so it stays a URL."""
    text = (
        content.str.replace_all(r"(?i)<br\s*/?>|</li>", "\n")
        .str.replace_all(r"(?i)</(?:p|blockquote|pre|h\d)>\s*", "\n\n")
        .str.replace_all(r"""</?[a-zA-Z](?:"[^"<]*"|[^"<>])*>""", "")
        .str.strip_chars_end("\n")
    )
    return map_matching(text, _ENTITY, _unescape)


# `acct` includes the server only for accounts that are not on the server that was queried.
_name = pl.col("account.acct")
_server = pl.col("account.url").str.extract(r"//([^/]+)")

STATUS = Format(
    "Mastodon",
    required=("content", "account.acct"),
    fields={
        "text": _html_to_text(first("reblog.content content")),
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
    has_html_escapes=False,
)
