"""Whether a post is a tweet, a reply, a quote or a retweet."""

from collections.abc import Container, Mapping

import polars as pl

FLAGS = ("is_retweet", "is_reply", "is_quote")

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


def truth(field: str) -> pl.Expr:
    return _lookup(field, _TRUTH)


def stated() -> pl.Expr:
    return _lookup("kind", _KINDS)


def looks_retweeted() -> pl.Expr:
    return pl.col("text").str.strip_chars_start().str.starts_with("RT @").fill_null(False)


def kind(fields: Container[str]) -> pl.Expr:
    """A field that says whether a post is a retweet decides. Without one, its text does."""

    def says(flag: str, parent: str) -> pl.Expr:
        has_parent = ~pl.col(parent).is_in(["0", "0.0", "-1", "false", "False", "FALSE"])
        return pl.coalesce(truth(flag), has_parent.fill_null(False) if parent in fields else None)

    is_retweet = pl.coalesce(
        says("is_retweet", "retweet_of"), stated() == "retweet", looks_retweeted()
    )
    return (
        pl.when(is_retweet | (stated() == "retweet"))
        .then(pl.lit("retweet"))
        .when(stated().is_not_null())
        .then(stated())
        .when(says("is_quote", "quote_of"))
        .then(pl.lit("quote"))
        .when(says("is_reply", "reply_to"))
        .then(pl.lit("reply"))
        .otherwise(pl.lit("tweet"))
    )


def _lookup(field: str, meanings: Mapping[str, object]) -> pl.Expr:
    return pl.col(field).str.to_lowercase().replace_strict(meanings, default=None)
