"""Printing a query's result as a table, CSV or JSON, without holding all of it."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count, islice
from pathlib import Path
from typing import Any

from canen_db.base.console import Console, printable
from canen_db.base.wording import counted
from canen_db.cli import tables
from canen_db.files import spreadsheets
from canen_db.opening import open_database
from canen_db.store import queries
from canen_db.store.database import Database

_MOST_TABLE_ROWS = 1000
# What a spreadsheet would run as a formula. A signed number is safe.
_FORMULA = re.compile(rf"(?![-+][\d.]+\Z){spreadsheets.FORMULA}")

Rows = Iterator[Sequence[Any]]


def print_query(path: Path, query: str, style: str) -> None:
    db = Database(path.expanduser(), Console())
    open_database(db, create=False)
    with queries.run(db, query) as result:
        names = result.columns
        if style == "csv":
            _print_csv(names, result.iter_rows(), db.console)
        elif style == "json":
            is_json = [str(kind) == "JSON" for kind in result.types]
            _print_json(names, is_json, result.iter_rows())
        else:
            rows = list(islice(result.iter_rows(), _MOST_TABLE_ROWS + 1))
            tables.print_rows(names, rows[:_MOST_TABLE_ROWS])
            if len(rows) > _MOST_TABLE_ROWS:
                db.console.warn(
                    f"Only the first {_MOST_TABLE_ROWS:,} rows. --csv and --json give all."
                )


def _plain(value: Any) -> Any:
    """Return a value that JSON can hold. It has no NaN or infinity, so those become null."""
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    if isinstance(value, dict):
        return {str(key): _plain(one) for key, one in value.items()}
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


def _print_json(names: list[str], is_json: list[bool], rows: Rows) -> None:
    # An object cannot have a key twice, and a join can have a column twice.
    keys: list[str] = []
    for name in names:
        spare = (key for n in count(1) if (key := f"{name}_{n}") not in (*names, *keys))
        keys.append(next(spare) if name in keys else name)
    opening = "["
    for row in rows:
        cells = (
            json.loads(cell) if nested and cell else cell
            for cell, nested in zip(row, is_json, strict=True)
        )
        print(opening, json.dumps(_plain(dict(zip(keys, cells, strict=True)))), sep="\n", end="")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _print_csv(names: list[str], rows: Rows, console: Console) -> None:
    on_terminal = sys.stdout.isatty()
    n_guarded = 0

    def spell(cell: Any) -> Any:
        nonlocal n_guarded
        if isinstance(cell, bool | list | tuple | dict):
            cell = json.dumps(_plain(cell), ensure_ascii=False)
        if not isinstance(cell, str):
            return cell
        if _FORMULA.match(cell):
            n_guarded += 1
            cell = f"'{cell}"
        return printable(cell) if on_terminal else cell

    writer = csv.writer(sys.stdout)
    writer.writerow(map(spell, names))
    writer.writerows(map(spell, row) for row in rows)
    if n_guarded:
        console.warn(
            f"Put an apostrophe before {counted(n_guarded, 'text')} that a spreadsheet would run "
            "as a formula. --json gives texts unchanged."
        )
