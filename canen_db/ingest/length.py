"""A tweet's length: its count of Treebank-style tokens before any cleaning.

It is counted by pattern and not by NLTK, so that a stored length never depends on a library's
version, and loading does not wait for a tokeniser.
"""

import polars as pl

from canen_db.text import patterns

# Anything that Treebank does not split at.
_PLAIN = r"""[^\s;@#$%&?!,:.()\[\]{}<>"“”'‘’]"""
_TOKEN = "|".join(
    [
        patterns.LINK,
        rf"(?:\pL\.){{2,}}|(?i-u:{patterns.ABBREVIATIONS})\.",
        r"[@#]\w+(?:['’]\w+)*",
        rf"{_PLAIN}+(?:[.'’]{_PLAIN}+|[,:]\d{_PLAIN}*)*",
        r"\.\.\.|\S",
    ]
)
# Treebank makes two tokens of don't, it's and cannot, which _TOKEN counts as one.
_SECOND_HALF = r"\w['’](?i-u:s|t|m|d|ll|re|ve)(?-u:\b)|(?-u:\b)[Cc]annot(?-u:\b)"


def length(text: pl.Expr) -> pl.Expr:
    return (text.str.count_matches(_TOKEN) + text.str.count_matches(_SECOND_HALF)).cast(pl.Int32)
