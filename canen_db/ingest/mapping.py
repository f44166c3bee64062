"""Choosing a table's layout: what the user says comes first, then its format, then names."""

import re
from collections.abc import Container, Iterable, Mapping

import polars as pl

from canen_db.ingest import columns, formats
from canen_db.ingest.columns import EXTRA, FIELDS
from canen_db.ingest.formats import tables
from canen_db.ingest.formats.format import Format, first_of
from canen_db.ingest.layout import Layout, roots
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.table import Path, Table, column_name

# The ids of the posts that a post refers to are kept in `extra`: `kind` says less than they do.
_REFERENCES = ("retweet_of", "reply_to", "quote_of")
# How an object or a list starts when it is asked for as text.
_NESTED = r'^(?:\{["}]|\[[\[\]{"0-9-])'


def choose_layout(file: str, table: Table, options: IngestOptions) -> Layout:
    chosen, is_open = options.chosen, table.format is not None
    known = {name: (name,) for name in table.nested} | dict(table.columns)
    format = table.format or _recognised(table)
    fields = {
        field: pl.col(
            column_name((name,))
            if is_open
            else columns.find(file, name, [*table.columns], table.nested)
        )
        for field, name in chosen.items()
        if name
    }
    taken = {name for value in fields.values() for name in roots(value)}
    if format:
        known |= {} if is_open else _respelled(format, table)
        fields |= _of_format(format, table, known, options)
    fields |= _by_name(file, table, format, {*fields, *chosen}, taken, fields)
    # A column that says so has the last word on retweets.
    if "is_retweet" in fields or "retweet_of" in chosen:
        fields.pop("shows_retweets", None)

    others = _others(table, fields, known)
    if others and "extra" in fields:
        others[f"{EXTRA}extra"] = fields.pop("extra")
    name = table.container if format is None else f"{format.name} ({table.container})"
    is_guarded = format is tables.EXPORT and table.container.endswith("separated")
    return Layout(name, format, fields | others, known, is_open, is_guarded)


def _loosely(name: str) -> str:
    """Make 'Status ID' and status_id the same, but not the path user.id and the name user_id."""
    return re.sub(r"[\s_-]+", "", name.lower())


class _Loose:
    """A table's names, as a format's marks are looked for in them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._keys = set(map(_loosely, names))

    def __contains__(self, name: object) -> bool:
        return _loosely(str(name)) in self._keys


def _recognised(table: Table) -> Format | None:
    """Nested records are never taken for the flat table that a tool would make of them."""
    as_records = formats.recognise(_Loose(table.columns), partial=False) if table.nested else None
    return as_records or formats.recognise(_Loose([*table.columns, *table.nested]))


def _respelled(format: Format, table: Table) -> dict[str, Path]:
    """Return the paths of the format's columns that this table spells in another way."""
    paths = {_loosely(name): path for name, path in table.columns.items()}
    values = [*format.fields.values(), *([] if format.is_notice is None else [format.is_notice])]
    names = (name for value in values for name in roots(value) if name not in table.columns)
    return {name: paths[_loosely(name)] for name in names if _loosely(name) in paths}


def _of_format(
    format: Format, table: Table, known: Container[str], options: IngestOptions
) -> dict[str, pl.Expr]:
    """Return the format's fields that the table has, and that the user has not chosen."""
    unwanted = set(options.chosen)
    if "text" in unwanted or not options.keep_retweets:
        unwanted.add("retweeted_text")
    if not table.format and not table.nested:
        # In a flat table, every other column is kept under its own name.
        unwanted |= {field for field in format.fields if field.startswith(EXTRA)}
    return {
        field: value
        for field, value in format.fields.items()
        if field not in unwanted
        and (table.format or not roots(value) or any(name in known for name in roots(value)))
    }


def _by_name(
    file: str,
    table: Table,
    format: Format | None,
    settled: Container[str],
    taken: Container[str],
    fields: Mapping[str, pl.Expr],
) -> dict[str, pl.Expr]:
    """Return the fields that are not yet settled and that a column's name gives."""
    free = [name for name in table.columns if name not in taken]
    is_complete = format is not None and not format.is_partial
    # In a format's records, a name such as `kind` may mean something else.
    trusted = (
        ["region", "is_retweet"]
        if table.format
        else [one for one in FIELDS if one != "kind" or not is_complete]
    )
    sought = [field for field in trusted if field not in settled]
    names = columns.by_name(file, sought, free, () if is_complete else table.nested)
    found = {field: first_of(*names[field]) for field in names}
    if table.format and "region" in sought:
        found.setdefault("region", pl.col("region"))
    text, time = (found.get(field, fields.get(field)) for field in ("text", "created_at"))
    if (
        "truncated" in free
        and text is not None
        and roots(text) == ["text"]
        and "is_cut" not in settled
    ):
        found["is_cut"] = pl.when(text.str.contains("…")).then("truncated")
    if time is not None and "time_of_day" not in settled and not is_complete:
        for name in columns.clock_beside(roots(time)[0], free):
            found["time_of_day"] = pl.col(name)
    return found


def _others(
    table: Table, fields: Mapping[str, pl.Expr], known: Mapping[str, Path]
) -> dict[str, pl.Expr]:
    """Return the keys of `extra` for the plain values at the top that no field has taken."""
    is_open = table.format is not None
    used = {
        known.get(name, name.split("."))[0]
        for field, value in fields.items()
        if is_open or field not in (*_REFERENCES, "time_of_day", "is_cut")
        for name in roots(value)
        if is_open or name in known
    }
    used.update(table.format.ignored.split() if table.format else [])
    others = {}
    for name, path in table.columns.items():
        if len(path) == 1 and path[0] not in used and EXTRA + name not in fields:
            value = pl.col(name)
            # What is null in the first post may be an object in another.
            others[EXTRA + name] = (
                pl.when(~value.str.contains(_NESTED)).then(value) if is_open else value
            )
    if is_open:
        others |= {EXTRA + field: fields[field] for field in _REFERENCES if field in fields}
    return others
