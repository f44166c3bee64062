"""What R and Python leave in a text when they write it to a table."""

import ast
import re

import polars as pl

from canen_db.files.surrogates import HALF_EMOJI, whole
from canen_db.ingest.formats.format import mended

# On Windows, R writes what the locale lacks as <U+0001F600>, or as bytes: <f0><U+009F><U+0098>...
_R_BYTES = r"<[ef][0-9a-f]>(?:<(?:ed|[89ab][0-9a-f]|U\+00[89AB][0-9A-F])>)+"
_R = _R_BYTES + r"|<U\+(?:000[0-9A-F])?[0-9A-F]{4}>"
# A text that was encoded before it was written: b'caf\xc3\xa9'.
_BYTES = r"""^b(?:'(?:[ -&(-\[\]-~]|\\[\\'"nrtx])*'|"(?:[ !#-\[\]-~]|\\[\\'"nrtx])*")$"""


def undone(text: pl.Expr) -> pl.Expr:
    return mended(text, f"{_BYTES}|{_R}", _undo)


def _undo(text: str) -> str:
    if not re.match(_BYTES, text):
        return whole(re.sub(_R, _from_r, text))
    try:
        return str(ast.literal_eval(text), "utf-8", HALF_EMOJI)
    except (SyntaxError, ValueError):
        return text


def _from_r(found: re.Match[str]) -> str:
    numbers = [int(digits, 16) for digits in re.findall(r"([0-9a-fA-F]+)>", found[0])]
    if found[0].startswith("<U"):
        return chr(numbers[0])
    try:
        return bytes(numbers).decode("utf-8", HALF_EMOJI)
    except UnicodeError:
        return "\ufffd"
