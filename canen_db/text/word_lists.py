"""Each language's word lists, in data/<language>/. scripts/make_text_data.py writes data/en/."""

from functools import cache
from pathlib import Path

import polars as pl

_DATA = Path(__file__).parent / "data"


@cache
def stop_words(language: str = "en") -> list[str]:
    return (_DATA / language / "stop_words.txt").read_text(encoding="utf-8").split()


@cache
def noun_lemmas(language: str) -> pl.DataFrame:
    """Return the `lemma` of each inflected `form`."""
    return pl.read_csv(
        (_DATA / language / "noun_lemmas.tsv.gz").read_bytes(),
        separator="\t",
        has_header=False,
        quote_char=None,
        schema={"form": pl.String, "lemma": pl.String},
    )
