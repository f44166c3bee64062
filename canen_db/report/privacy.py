"""Keeping authors, and if asked tweets, out of a report."""

from dataclasses import dataclass

import polars as pl

from canen_db import patterns
from canen_db.errors import CanenError

HIDDEN = "…"
# As on Twitter, Bluesky, Mastodon and Reddit. It takes in the end of an e-mail address too.
_MENTION = r"([@＠]|\bu/)\w+(?:[-.@]\w+)*"
# SQL with one of these in it may hold the ids or names of authors.
_ABOUT_AUTHORS = r"(?i)user_id|tweet_id|extra|@"
_LITERAL = r"(?s)'(?:[^']|'')*'|\$\w*\$.*\$\w*\$|--[^\n]*|/\*.*?\*/|\b\d+\b"


@dataclass(frozen=True)
class Privacy:
    anonymous: bool = False
    authors: bool = False

    def __post_init__(self) -> None:
        if self.anonymous and self.authors:
            raise CanenError("Give either --anonymous or --authors, not both.")

    def notice(self, has_tweets: bool) -> str:
        if self.authors:
            return "This page hides nothing about authors."
        if self.anonymous:
            return "This page has no tweets and no authors. The values in filters' SQL are hidden."
        return (
            "This page quotes tweets, which a search can trace to their authors. " * has_tweets
            + ("Authors' ids, mentions, links, and the values in any SQL about authors are hidden.")
        )

    def applied(self, exhibit: str, rows: pl.DataFrame) -> pl.DataFrame:
        if self.authors:
            return rows
        if exhibit == "examples" and self.anonymous:
            rows = rows.clear()
        for name in {"source", "group_by"} & set(rows.columns):
            is_private = pl.col(name).str.contains(_ABOUT_AUTHORS) | self.anonymous
            hidden = pl.col(name).str.replace_all(_LITERAL, HIDDEN)
            rows = rows.with_columns(pl.when(is_private).then(hidden).otherwise(name).alias(name))
        return rows.drop("user_id", strict=False).with_columns(
            _unsigned(pl.col(pl.String)),
            pl.col(pl.List(pl.String)).list.eval(_unsigned(pl.element())),
        )


def _unsigned(text: pl.Expr) -> pl.Expr:
    """A link often leads to an author's own page. Under some profiles, a word may be either."""
    return text.str.replace_all(patterns.LINK, "[link]").str.replace_all(
        _MENTION, f"${{1}}{HIDDEN}"
    )
