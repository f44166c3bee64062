"""Reading a database with a bare DuckDB client, which upgrades nothing."""

from collections import Counter

import duckdb

_CATALOGUE = [
    "select schema_name, table_name, sql from duckdb_tables()",
    "select schema_name, view_name, sql, comment from duckdb_views() where not internal",
    "select schema_name, function_name, parameters, macro_definition, comment "
    "from duckdb_functions() where not internal",
]


def edit(path, statements):
    with duckdb.connect(path, config={"storage_compatibility_version": "v1.0.0"}) as con:
        con.execute(statements)


def catalogue(path):
    """Return the definition of every table, view and macro, by name."""
    with duckdb.connect(path, read_only=True) as con:
        rows = [row for query in _CATALOGUE for row in con.sql(query).fetchall()]
    return {f"{schema}.{name}": rest for schema, name, *rest in rows}


def public_relations(path, like=None):
    """Return the columns, the types and the rows of each relation outside `internal`.

    Given an earlier result as `like`, leave out the relations and the columns added since.
    """
    names = (
        "select table_schema || '.' || table_name from information_schema.tables "
        "where table_schema != 'internal'"
    )
    found = {}
    with duckdb.connect(path, read_only=True) as con:
        for (name,) in con.sql(names).fetchall():
            if like and name not in like:
                continue
            relation = con.sql(f"from {name}")
            columns = [c for c in relation.columns if not like or c in like[name][0]]
            relation = relation.project(", ".join(f'"{column}"' for column in columns))
            found[name] = (columns, list(map(str, relation.types)), _rows(relation))
    return found


def stored_tables(path):
    with duckdb.connect(path, read_only=True) as con:
        names = con.sql("select schema_name || '.' || table_name from duckdb_tables()").fetchall()
        digest = "select count(*), sum(hash(every_column)) from {} as every_column"
        return {name: con.sql(digest.format(name)).fetchall() for (name,) in names}


def _rows(relation):
    """A mean may be summed in another order, so numbers are compared in single precision."""
    columns = (
        f'cast(round("{name}", 12) as float)' if str(kind) == "DOUBLE" else f'"{name}"'
        for name, kind in zip(relation.columns, relation.types, strict=True)
    )
    rows = relation.project(", ".join(columns)).fetchall()
    return Counter(tuple(repr(0.0 if cell == 0 else cell) for cell in row) for row in rows)
