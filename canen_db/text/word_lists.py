"""The stop list and the noun table, which scripts/make_text_data.py writes."""

from functools import cache
from pathlib import Path

import polars as pl

_DATA = Path(__file__).parent / "data"


@cache
def stop_words() -> list[str]:
    return (_DATA / "stop_words.txt").read_text(encoding="utf-8").split()


@cache
def noun_lemmas() -> pl.DataFrame:
    """Return the `lemma` of each inflected `form`."""
    return pl.read_csv(
        (_DATA / "noun_lemmas.tsv.gz").read_bytes(),
        separator="\t",
        has_header=False,
        quote_char=None,
        schema={"form": pl.String, "lemma": pl.String},
    )
