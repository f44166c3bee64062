"""Reading and writing a few rows through a connection."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from canen_db.store.database import Connection


def value(con: Connection, query: str, parameters: Sequence[object] = ()) -> Any:
    """Return the first value of a query's first row, or None if there are no rows."""
    return next(iter(column(con, query, parameters)), None)


def column(con: Connection, query: str, parameters: Sequence[object] = ()) -> list[Any]:
    return [row[0] for row in con.execute(query, parameters).fetchall()]


def records(con: Connection, query: str, parameters: Sequence[object] = ()) -> list[dict[str, Any]]:
    """Return a query's rows as dictionaries, with JSON columns parsed."""
    rows = con.execute(query, parameters).fetchall()
    return [
        {
            name: json.loads(cell) if str(kind) == "JSON" else cell
            for (name, kind, *_), cell in zip(con.description, row, strict=True)
        }
        for row in rows
    ]


def next_id(con: Connection, table: str, key: str) -> int:
    return int(value(con, f"select coalesce(max({key}), 0) + 1 from internal.{table}"))


def insert_row(con: Connection, table: str, **row: object) -> None:
    names = ", ".join(f'"{name}"' for name in row)
    placeholders = ", ".join("?" * len(row))
    con.execute(
        f"insert into internal.{table} ({names}) values ({placeholders})", list(row.values())
    )


def insert_rows(con: Connection, table: str, rows: Sequence[Mapping[str, object]]) -> None:
    """Append many rows at once. A column that a row leaves out is null."""
    import pyarrow as pa

    schema = con.sql(f"from internal.{table} limit 0").to_arrow_table().schema
    insert_frame(con, table, pa.Table.from_pylist(rows, schema))


def insert_frame(con: Connection, table: str, frame: object) -> None:
    """Append a polars frame or an Arrow table, matching columns by name."""
    con.register("incoming", frame)
    con.execute(f"insert into internal.{table} by name select * from incoming")
    con.unregister("incoming")
