"""How one kind of table becomes tweets: what the user chose, then its format, then names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from canen_db.ingest import columns, formats
from canen_db.ingest.columns import EXTRA, FIELDS
from canen_db.ingest.formats import tables
from canen_db.ingest.formats.format import PART, Format, first_of
from canen_db.ingest.options import Options
from canen_db.ingest.table import Path, Table, column_name

# The ids of the posts that a post refers to are kept in `extra`: `kind` says less than they do.
_REFERENCES = ("retweet_of", "reply_to", "quote_of")
# How an object or a list starts when it is asked for as text.
_NESTED = r'^(?:\{["}]|\[[\[\]{"0-9-])'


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
            field: [name for name in roots(value) if self.is_open or name in self.known_paths]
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


def layout(file: str, table: Table, options: Options) -> Layout:
    chosen = options.chosen
    is_open = table.format is not None
    format = table.format or _recognised(table)
    known = {name: (name,) for name in table.nested} | dict(table.columns)
    fields = {
        field: pl.col(
            column_name((name,))
            if is_open
            else columns.find(file, name, list(table.columns), table.nested)
        )
        for field, name in chosen.items()
        if name
    }
    taken = {name for value in fields.values() for name in roots(value)}
    # In a flat table, every other column is kept under its own name.
    has_own_extras = is_open or bool(table.nested)
    for field, value in (format.fields if format else {}).items():
        is_there = is_open or not roots(value) or any(name in known for name in roots(value))
        is_wanted = has_own_extras or not field.startswith(EXTRA)
        if field not in chosen and is_there and is_wanted:
            fields[field] = value
    if "is_retweet" in chosen or "retweet_of" in chosen:
        fields.pop("shows_retweets", None)
    if "text" in chosen or not options.keep_retweets:
        fields.pop("retweeted_text", None)

    free = [name for name in table.columns if name not in taken]
    is_complete = format is not None and not format.is_partial
    # In a format's records, a name such as `kind` may mean something else.
    sought = ["region", "is_retweet"] if is_open else [*FIELDS]
    if is_complete and not is_open:
        sought.remove("kind")
    sought = [field for field in sought if field not in fields and field not in chosen]
    found = columns.by_name(file, sought, free, () if is_complete else table.nested)
    fields |= {field: first_of(*names) for field, names in found.items()}
    if is_open and "region" not in {*fields, *chosen}:
        fields["region"] = pl.col("region")
    if "is_retweet" in found:
        fields.pop("shows_retweets", None)
    if "truncated" in free and roots(fields["text"]) == ["text"] and "is_cut" not in fields:
        fields["is_cut"] = pl.when(fields["text"].str.contains("…")).then("truncated")
    if "created_at" in fields and "time_of_day" not in chosen and not is_complete:
        for name in columns.clock_beside(roots(fields["created_at"])[0], free):
            fields["time_of_day"] = pl.col(name)

    others = _others(table, fields, is_open)
    if others and "extra" in fields:
        others[f"{EXTRA}extra"] = fields.pop("extra")
    name = table.container if format is None else f"{format.name} ({table.container})"
    is_guarded = format is tables.EXPORT and table.container.endswith("separated")
    return Layout(name, format, fields | others, known, is_open, is_guarded)


def _recognised(table: Table) -> Format | None:
    """Nested records are never taken for the flat table that a tool would make of them."""
    as_records = formats.recognise(table.columns, partial=False) if table.nested else None
    return as_records or formats.recognise({*table.columns, *table.nested})


def _others(table: Table, fields: Mapping[str, pl.Expr], is_open: bool) -> dict[str, pl.Expr]:
    """Return the keys of `extra` for the plain values at the top that no field has taken."""
    used = {
        name
        for field, value in fields.items()
        if is_open or field not in (*_REFERENCES, "time_of_day", "is_cut")
        for name in roots(value)
    }
    used |= {name.partition(".")[0] for name in used if name not in table.columns}
    others = {}
    for name, path in table.columns.items():
        if len(path) == 1 and name not in used and EXTRA + name not in fields:
            value = pl.col(name)
            # What is null in the first post may be an object in another.
            others[EXTRA + name] = (
                pl.when(~value.str.contains(_NESTED)).then(value) if is_open else value
            )
    if is_open:
        others |= {EXTRA + field: fields[field] for field in _REFERENCES if field in fields}
    return others
