"""A format: how one tool's records are recognised, and which of their values is which field."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass

import polars as pl

# The column that tells apart the stretches of different files in a batch.
PART = "<part>"


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    # Each string lists columns, of which a file in this format has at least one.
    marks: tuple[str, ...]
    # Each field, and each `extra.NAME`, as an expression over text columns. A column that a record
    # lacks is null.
    fields: Mapping[str, pl.Expr]
    # True of a record that is not a post.
    is_notice: pl.Expr | None = None
    # Keys that mark a JSON record with no text as no post, such as a stream's notice of a deletion.
    notices: str = ""
    # Keys that say nothing of the post, and are left out of `extra`.
    ignored: str = ""
    # Whether texts have &amp;, &lt; and &gt;.
    is_escaped: bool = True
    # Whether the fields that are not given are to be found by the names of columns.
    is_partial: bool = False

    def fits(self, columns: Container[str]) -> bool:
        return all(any(name in columns for name in names.split()) for names in self.marks)


def first(names: str) -> pl.Expr:
    """Return the first of these columns that is not empty."""
    return first_of(*names.split())


def first_of(*names: str) -> pl.Expr:
    *preferred, last = map(pl.col, names)
    return pl.coalesce(*(pl.when(column != "").then(column) for column in preferred), last)


def paths(**fields: str) -> dict[str, pl.Expr]:
    return {field: first(names) for field, names in fields.items()}


def extras(**fields: str) -> dict[str, pl.Expr]:
    return {f"extra.{name}": first(names) for name, names in fields.items()}


def under(prefixes: str, names: str) -> str:
    """Spell the names under each prefix: under('a b', 'c d') is 'a.c a.d b.c b.d'."""
    return " ".join(f"{prefix}.{name}" for prefix in prefixes.split() for name in names.split())


def mended(text: pl.Expr, pattern: str, mend: Callable[[str], str]) -> pl.Expr:
    """Apply a Python function to just the texts that match."""
    matching = pl.when(text.str.contains(pattern)).then(text)
    return pl.coalesce(matching.map_elements(mend, return_dtype=pl.String), text)
