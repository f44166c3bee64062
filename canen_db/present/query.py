"""Prints a query's result as a table, CSV or JSON, without holding all of it in memory."""

import json
import math
import sys
from decimal import Decimal
from itertools import chain, count, islice
from typing import Any

from duckdb import DuckDBPyRelation

from canen_db.base.console import Console
from canen_db.export import csv_writer
from canen_db.present import terminal
from canen_db.present.blocks import Column, Table

_MAX_TABLE_ROWS = 1000


def print_table(result: DuckDBPyRelation) -> None:
    names, rows = result.columns, list(islice(result.iter_rows(), _MAX_TABLE_ROWS + 1))
    columns = [Column(name, [row[i] for row in rows], "NULL") for i, name in enumerate(names)]
    terminal.show_listing(Table(columns).head(_MAX_TABLE_ROWS))
    if len(rows) > _MAX_TABLE_ROWS:
        Console().warn(f"These are the first {_MAX_TABLE_ROWS:,} rows. --csv and --json give all.")


def print_json(result: DuckDBPyRelation) -> None:
    # A join can have two columns of the same name, but an object's keys must be unique.
    names, keys = result.columns, list[str]()
    for name in names:
        unused = (key for n in count(1) if (key := f"{name}_{n}") not in (*names, *keys))
        keys.append(next(unused) if name in keys else name)
    is_json = [str(column_type) == "JSON" for column_type in result.types]
    separator = "["
    for row in result.iter_rows():
        record = {
            key: json.loads(cell) if is_nested and cell else cell
            for key, cell, is_nested in zip(keys, row, is_json, strict=True)
        }
        print(separator, json.dumps(_json_value(record)), sep="\n", end="")
        separator = ","
    print("[]" if separator == "[" else "\n]")


def print_csv(result: DuckDBPyRelation) -> None:
    rows = ([_csv_value(cell) for cell in row] for row in result.iter_rows())
    n_escaped = csv_writer.write_rows(chain([result.columns], rows), sys.stdout)
    csv_writer.warn_about_escapes(Console(), n_escaped, "--json")


def _csv_value(value: object) -> object:
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(_json_value(value), ensure_ascii=False)
    return value


def _json_value(value: Any) -> Any:
    """Return a value that JSON can hold. JSON has no NaN or infinity, so those become null."""
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
