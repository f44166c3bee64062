"""Choosing a table's layout. The user's --map comes first, then the format, then column names."""

import re
from collections.abc import Container, Mapping

import polars as pl

from canen_db.ingest import columns, formats
from canen_db.ingest.columns import EXTRA, FIELDS
from canen_db.ingest.formats.format import Format, first_of
from canen_db.ingest.layout import Layout, input_columns
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.table import InputTable, KeyPath, column_name

# The ids of parent posts decide `kind`, and are also kept in `extra`.
_PARENT_FIELDS = ("retweet_of", "reply_to", "quote_of")
# How an object or a list starts when it is extracted as a string.
_NESTED_START = r'^(?:\{["}]|\[[\[\]{"0-9-])'


def choose_layout(file: str, table: InputTable, options: IngestOptions) -> Layout:
    column_map, is_known_json = options.effective_map, table.json_format is not None
    known_paths = {name: (name,) for name in table.nested} | dict(table.columns)
    format = table.json_format or _recognise(table)

    def mapped_column(name: str) -> str:
        if is_known_json:
            return column_name((name,))
        return columns.find(file, name, table.columns, table.nested)

    fields = {field: pl.col(mapped_column(name)) for field, name in column_map.items() if name}
    mapped = input_columns(*fields.values())
    if format:
        known_paths |= {} if is_known_json else _renamed_paths(format, table)
        fields |= _format_fields(format, table, known_paths, options)
    free = [name for name in table.columns if name not in mapped]
    fields |= _named_fields(file, table, format, fields, column_map, free)
    # With an explicit retweet column, retweets are never inferred from the text.
    if "is_retweet" in fields or "retweet_of" in column_map:
        fields.pop("retweet_metadata", None)

    extras = _extra_fields(table, fields, known_paths)
    if extras and "extra" in fields:
        extras[f"{EXTRA}extra"] = fields.pop("extra")
    name = table.description if format is None else f"{format.name} ({table.description})"
    return Layout(name, table.container, fields | extras, known_paths, format, is_known_json)


def _normalise(name: str) -> str:
    """Map 'Status ID' and status_id to one string. The path user.id stays distinct from user_id."""
    return re.sub(r"[\s_-]+", "", name.lower())


def _recognise(table: InputTable) -> Format | None:
    """For nested records, a JSON format is preferred to a format of flat tables."""
    scalars = set(map(_normalise, table.columns))
    names = scalars | set(map(_normalise, table.nested))
    json_format = formats.recognise(lambda name: _normalise(name) in scalars, flat=False)
    if table.nested and json_format:
        return json_format
    return formats.recognise(lambda name: _normalise(name) in names)


def _renamed_paths(format: Format, table: InputTable) -> dict[str, KeyPath]:
    """Return the paths of the format's columns that differ in this table by case or spacing."""
    paths = {_normalise(name): path for name, path in table.columns.items()}
    conditions = [] if format.is_notice is None else [format.is_notice]
    return {
        name: paths[_normalise(name)]
        for name in input_columns(*format.fields.values(), *conditions)
        if name not in table.columns and _normalise(name) in paths
    }


def _format_fields(
    format: Format, table: InputTable, known_paths: Container[str], options: IngestOptions
) -> dict[str, pl.Expr]:
    """Return the format's fields that the table has and that the user has not mapped."""
    unwanted = set(options.effective_map)
    if "text" in unwanted or not options.keep_retweets:
        unwanted.add("retweeted_text")
    if not table.json_format and not table.nested:
        # In a flat table, the remaining columns go into `extra` under their own names.
        unwanted |= {field for field in format.fields if field.startswith(EXTRA)}
    return {
        field: expression
        for field, expression in format.fields.items()
        if field not in unwanted
        and (
            table.json_format
            or not (names := input_columns(expression))
            or any(name in known_paths for name in names)
        )
    }


def _named_fields(
    file: str,
    table: InputTable,
    format: Format | None,
    fields: Mapping[str, pl.Expr],
    column_map: Mapping[str, str],
    free_columns: list[str],
) -> dict[str, pl.Expr]:
    """Return the remaining fields that are recognised by the names of the free columns."""
    decided = {*fields, *column_map}
    has_json_format = format is not None and not format.is_flat
    # In the records of a JSON format, a name such as `kind` may mean something else.
    if table.json_format:
        candidates = ["region", "is_retweet"]
    else:
        candidates = [field for field in FIELDS if field != "kind" or not has_json_format]
    wanted = [field for field in candidates if field not in decided]
    names = columns.by_name(file, wanted, free_columns, () if has_json_format else table.nested)
    found = {field: first_of(*names[field]) for field in names}
    if table.json_format and "region" in wanted:
        found.setdefault("region", pl.col("region"))

    text, date = (found.get(field, fields.get(field)) for field in ("text", "created_at"))
    needs_truncated = "truncated" in free_columns and "is_truncated" not in decided
    if needs_truncated and text is not None and input_columns(text) == ["text"]:
        found["is_truncated"] = pl.when(text.str.contains("…")).then("truncated")
    # Some tables have the date in one column and the time of day in another.
    if date is not None and "time_of_day" not in decided and not has_json_format:
        times = columns.matching("time", free_columns)
        if times and times[0] != input_columns(date)[0]:
            found["time_of_day"] = pl.col(times[0])
    return found


def _extra_fields(
    table: InputTable, fields: Mapping[str, pl.Expr], known_paths: Mapping[str, KeyPath]
) -> dict[str, pl.Expr]:
    """Return an `extra.NAME` field for each top-level scalar column that no field uses."""
    if table.json_format:
        names = input_columns(*fields.values())
        used = {known_paths.get(name, name.split("."))[0] for name in names}
        used.update(table.json_format.ignored_keys.split())
    else:
        also_in_extra = (*_PARENT_FIELDS, "time_of_day", "is_truncated")
        names = input_columns(*(fields[field] for field in fields if field not in also_in_extra))
        used = {known_paths[name][0] for name in names if name in known_paths}
    extras = {
        EXTRA + name: pl.col(name)
        for name, path in table.columns.items()
        if len(path) == 1 and path[0] not in used and EXTRA + name not in fields
    }
    if not table.json_format:
        return extras
    # A key that is null in the first post may hold an object in another, which is not kept.
    scalars = {
        key: pl.when(~value.str.contains(_NESTED_START)).then(value)
        for key, value in extras.items()
    }
    return scalars | {EXTRA + field: fields[field] for field in _PARENT_FIELDS if field in fields}
