"""NLTK's Treebank tokeniser, called on thousands of forms at a time and leaving no fragments."""

from functools import cache
from typing import Any

import polars as pl

from canen_db.text import patterns

_FORMS_A_CALL = 2000
# No form holds this character, and the tokeniser gives it back as a token of its own.
_SENTINEL = "\x00"

# Treebank would leave ca, wo, sha and ai, and it does not know typographic dashes and ellipses.
_BEFORE = {
    r"(?i)\b(can)(?:'t|not)\b": "${1} not",
    r"(?i)\b(w)on't\b": "${1}ill not",
    r"(?i)\b(sha)n't\b": "${1}ll not",
    r"(?i)\bain't\b": "is not",
    r"[…—–]": " ${0} ",
}
_CLITICS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_CLITICS |= {clitic.upper(): word.upper() for clitic, word in _CLITICS.items()}

# Most forms are one word and one mark, and need no tokeniser.
_SIMPLE = r"^[\pL\d]+(?:-[\pL\d]+)*[,:;!?.]$"


@cache
def _tokeniser() -> Any:
    from nltk.tokenize import TreebankWordTokenizer

    tokeniser = TreebankWordTokenizer()
    # These rules cut gonna, wanna and the like into fragments.
    tokeniser.CONTRACTIONS2 = tokeniser.CONTRACTIONS3 = []
    return tokeniser


def tokenise(forms: pl.Series, keeps_stop: pl.Series) -> pl.Series:
    """Return each form's tokens. A final full stop is one, unless the form `keeps_stop`.

    Treebank frees a full stop only at the end of its input, which here is not a sentence.
    """
    simple = forms.str.contains(_SIMPLE) & ~keeps_stop & ~forms.str.contains("(?i)cannot")
    spaced = forms.str.head(-1) + " " + forms.str.tail(1)

    rows = (~simple).arg_true()
    others = forms.gather(rows)
    freed = others.str.replace(rf"([^.])(\.{patterns.CLOSERS})$", "$1 $2")
    others = others.zip_with(keeps_stop.gather(rows), freed)
    distinct = others.unique()
    others = others.replace_strict(distinct, _by_nltk(distinct), return_dtype=pl.String)
    return spaced.scatter(rows, others).str.split(" ")


def _by_nltk(forms: pl.Series) -> pl.Series:
    """Return each form's tokens, joined by spaces."""
    for pattern, replacement in _BEFORE.items():
        forms = forms.str.replace_all(pattern, replacement)
    joined: list[str] = []
    for start in range(0, len(forms), _FORMS_A_CALL):
        batch = forms.slice(start, _FORMS_A_CALL).to_list()
        tokens = _tokeniser().tokenize(f" {_SENTINEL} ".join([*batch, ""]))
        joined += " ".join(map(_CLITICS.get, tokens, tokens)).split(_SENTINEL)[:-1]
    return pl.Series(joined, dtype=pl.String).str.strip_chars(" ")
