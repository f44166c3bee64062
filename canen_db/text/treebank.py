"""NLTK's Treebank tokeniser, called on thousands of forms at a time and leaving no fragments."""

from functools import cache
from typing import Any

import polars as pl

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


@cache
def _tokeniser() -> Any:
    from nltk.tokenize import TreebankWordTokenizer

    tokeniser = TreebankWordTokenizer()
    # These rules cut gonna, wanna and the like into fragments.
    tokeniser.CONTRACTIONS2 = tokeniser.CONTRACTIONS3 = []
    return tokeniser


def tokenise(forms: pl.Series) -> pl.Series:
    """Return the list of tokens of each form."""
    for pattern, replacement in _BEFORE.items():
        forms = forms.str.replace_all(pattern, replacement)
    spaced: list[str] = []
    for start in range(0, len(forms), _FORMS_A_CALL):
        batch = forms.slice(start, _FORMS_A_CALL).to_list()
        tokens = _tokeniser().tokenize(f" {_SENTINEL} ".join([*batch, ""]))
        spaced += " ".join(tokens).split(_SENTINEL)[:-1]
    token = pl.element()
    spelled_out = token.str.to_lowercase().replace_strict(_CLITICS, default=token)
    return (
        pl.Series(spaced, dtype=pl.String)
        .str.strip_chars(" ")
        .str.split(" ")
        .list.eval(spelled_out)
    )
