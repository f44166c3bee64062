"""What a step of a profile is, and the ways in which steps change pieces of text.

A step maps a frame of pieces to another. A piece is a stretch of `text` that came from the distinct
`form` of that number; pieces stay in order. A piece that `is_final` is a finished token, which
later steps leave alone.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

Pieces = pl.DataFrame
Action = Callable[[Pieces], Pieces]

# The piece that stands between two sentences.
BREAK = "\n"

TEXT = pl.col("text")
FINAL = pl.col("is_final")


@dataclass(frozen=True)
class Step:
    name: str
    apply: Action | None
    # What takes the step's place when it is skipped, so that later steps do not do its work.
    when_skipped: Action | None = None
    # A pattern that spans spaces, and what replaces it before the texts are cut into forms.
    across_spaces: tuple[str, str] | None = None


def rewrite(pieces: Pieces, text: pl.Expr) -> Pieces:
    return pieces.with_columns(text=pl.when(FINAL).then(TEXT).otherwise(text))


def split(pieces: Pieces, where: pl.Expr, parts: Callable[[pl.Series], pl.Series]) -> Pieces:
    """Replace each piece that meets a condition by its list of parts. Most pieces do not."""
    chosen = pieces.select(~FINAL & where).to_series().to_numpy()
    if not chosen.any():
        return pieces
    lists = parts(pieces["text"].filter(chosen))
    copies = np.ones(len(pieces), dtype=np.int32)
    copies[chosen] = lists.list.len().to_numpy()
    rows = np.repeat(np.arange(len(pieces), dtype=np.uint32), copies)
    copied, flat = pieces[rows], lists.explode(empty_as_null=False)
    return copied.with_columns(copied["text"].scatter(np.flatnonzero(chosen[rows]), flat))


def extract(pattern: str) -> Callable[[pl.Series], pl.Series]:
    return lambda texts: texts.str.extract_all(pattern)


def keep_whole(pattern: str, token: str = "${0}") -> Action:
    """Make each match a finished token: itself, or another that stands for it."""

    def parts(texts: pl.Series) -> pl.Series:
        return texts.str.replace_all(pattern, f"\x1f\x1e{token}\x1f").str.extract_all("[^\x1f]+")

    def keep(pieces: Pieces) -> Pieces:
        return split(pieces, TEXT.str.contains(pattern), parts).with_columns(
            is_final=FINAL | TEXT.str.starts_with("\x1e"), text=TEXT.str.strip_prefix("\x1e")
        )

    return keep


def removal(what: str, pattern: str) -> Step:
    def erase(pieces: Pieces) -> Pieces:
        return rewrite(pieces, TEXT.str.replace_all(pattern, " ")).remove(TEXT == " ")

    return Step(f"remove_{what}", erase, keep_whole(pattern))
