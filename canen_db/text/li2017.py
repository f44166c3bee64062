"""The steps of Li et al. (2017). A text is one sentence, and keeps its stop words."""

import polars as pl

from canen_db.text import patterns
from canen_db.text.pieces import (
    FINAL,
    TEXT,
    Pieces,
    Step,
    extract,
    keep_whole,
    removal,
    rewrite,
    split,
)
from canen_db.text.steps import lowercase, split_at_spaces

_DAY = r"(?:0?[1-9]|[12][0-9]|3[01])"
_YEAR = r"(?:1[1-9]|20)[0-9]{2}"
# In lower case, "may" and "march" are verbs.
_MONTH = (
    r"(?:May|MAY|Mar(?:ch)?|MARCH|(?i:jan(?:uary)?|feb(?:ruary)?|apr(?:il)?|june?|july?"
    r"|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?))"
)
_NTH = rf"{_DAY}(?i:st|nd|rd|th)?"
_WRITTEN_DATE = (
    rf"(?:^|(?P<before>[^\w#@/.,:$-]))(?:{_MONTH}\.? {_NTH}|{_NTH} (?:of )?{_MONTH})"
    rf"(?:,? {_YEAR})?(?-u:\b)"
)
_DATE = (
    rf"\b(?:{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}"
    rf"|{_DAY}(?:/{_DAY}/|-{_DAY}-)[0-9]{{2}})\b"
)
_INTEGER = r"\b\d+(?:,\d{3})*"


def keep_hashtags(pieces: Pieces) -> Pieces:
    """A hashtag loses its underscores, which are left to join phrases."""
    is_hashtag = FINAL & TEXT.str.starts_with("#")
    return keep_whole(r"#\w*\pL\w*")(pieces).with_columns(
        text=pl.when(is_hashtag).then(TEXT.str.replace_all("_", "")).otherwise(TEXT)
    )


def remove_special_characters(pieces: Pieces) -> Pieces:
    """An apostrophe closes up, as in "dont". Any other such character parts two words."""
    pieces = rewrite(pieces, TEXT.str.replace_all("'", "", literal=True))
    return split(pieces, TEXT.str.contains(r"[^\pL\d]|^$"), extract(r"[\pL\d][\pL\pM\d]*"))


def _symbol(kind: str, pattern: str, across_spaces: tuple[str, str] | None = None) -> Step:
    replace = keep_whole(pattern, f"<{kind}>")
    return Step(f"replace_{kind}s", replace, keep_whole(pattern), across_spaces)


# A longer kind of number goes before those that it is made of.
STEPS = (
    removal("links", patterns.LINK),
    Step("remove_retweet_prefix", None, across_spaces=(r"(?i-u:\bRT):?\s*@", " @")),
    Step("lowercase", lowercase),
    removal("mentions", patterns.MENTION),
    Step("keep_hashtags", keep_hashtags),
    # A date in words is first turned into one in digits.
    _symbol("date", _DATE, (_WRITTEN_DATE, "${before}2000-01-01")),
    _symbol("ratio", r"\b\d+/\d+\b"),
    _symbol("decimal", rf"{_INTEGER}\.\d+\b"),
    _symbol("year", rf"\b{_YEAR}\b"),
    _symbol("integer", rf"{_INTEGER}\b"),
    Step("remove_special_characters", remove_special_characters, split_at_spaces),
)
