"""How one kind of table becomes tweets: an expression over its columns for each field."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from canen_db.ingest import columns
from canen_db.ingest.columns import EXTRA, FIELDS
from canen_db.ingest.formats import tables
from canen_db.ingest.formats.format import PART, Format
from canen_db.ingest.table import Path, column_name


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    format: Format | None
    # Each field, and each `extra.NAME`, as an expression over columns.
    fields: Mapping[str, pl.Expr]
    known_paths: Mapping[str, Path]
    # Whether a column that was not seen can be asked for.
    is_open: bool
    # Whether texts have an apostrophe before what a spreadsheet would run.
    is_guarded: bool

    @property
    def is_own(self) -> bool:
        """Whether canen-db wrote it, so that its texts are as they were stored."""
        return self.format is tables.EXPORT

    @cached_property
    def mapping(self) -> dict[str, list[str]]:
        """The columns that each field is taken from, leaving out what only `extra` takes."""
        taken = {
            field: [
                column_name(self.columns[name])
                for name in roots(value)
                if self.is_open or name in self.known_paths
            ]
            for field, value in self.fields.items()
            if field in FIELDS
        }
        return {field: taken[field] for field in FIELDS if taken.get(field)}

    @cached_property
    def extra(self) -> list[str]:
        return [field.removeprefix(EXTRA) for field in self.fields if field.startswith(EXTRA)]

    @cached_property
    def zone_column(self) -> str | None:
        """A column that names a zone is mostly the author's, and not that of the times."""
        return next(iter(columns.zone_in(self.known_paths)), None)

    @cached_property
    def is_notice(self) -> pl.Expr:
        stated = self.format.is_notice if self.format else None
        return pl.lit(False) if stated is None else stated.fill_null(False)

    @cached_property
    def columns(self) -> dict[str, Path]:
        """Every column that is needed, with its path in a record."""
        names = (name for value in (*self.fields.values(), self.is_notice) for name in roots(value))
        return {name: self.known_paths.get(name) or tuple(name.split(".")) for name in names}


def roots(value: pl.Expr) -> list[str]:
    return [name for name in dict.fromkeys(value.meta.root_names()) if name != PART]
