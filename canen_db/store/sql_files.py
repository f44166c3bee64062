"""The SQL that ships with the package, and the quoting of values that go into SQL."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the SQL inside the package. A checkout holds it beside the package.
_ROOT = _PACKAGE if (_PACKAGE / "schema.sql").exists() else _PACKAGE.parent

# The start of a statement that creates one of our views or macros.
CREATION = re.compile(
    r"^create or replace (?P<kind>view|macro) (?P<name>[\w.]+)(?P<as_table>\(.*\) as table\b)?",
    re.MULTILINE,
)


def schema() -> str:
    return (_ROOT / "schema.sql").read_text(encoding="utf-8")


def query(name: str) -> str:
    """Return the text of sql/queries/<name>.sql."""
    return (_ROOT / "sql" / "queries" / f"{name}.sql").read_text(encoding="utf-8")


def folder(name: str) -> dict[str, str]:
    """Return the text of each file in sql/<name>, by file stem."""
    paths = sorted((_ROOT / "sql" / name).glob("*.sql"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def definitions(*names: str) -> list[str]:
    """Return the views and macros of some folders of sql, each file after those that it reads."""
    texts = {_qualified_name(text): text for name in names for text in folder(name).values()}
    reads = {
        own: [used for used in re.findall(r"\w+\.\w+", text) if used in texts and used != own]
        for own, text in texts.items()
    }
    return [texts[own] for own in TopologicalSorter(reads).static_order()]


def _qualified_name(text: str) -> str:
    name = next(CREATION.finditer(text))["name"]
    return name if "." in name else f"main.{name}"


def migrations(after: int) -> list[str]:
    """Return the migrations that lead on from a format, in order. Each is named for its target."""
    return [text for stem, text in folder("migrations").items() if int(stem[:4]) > after]


def literal(text: str) -> str:
    """Quote a string, for the few statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def parquet_parts(folder: Path, name: str) -> str:
    """Return the table function that reads the files <name>-* of a folder, in order."""
    parts = ", ".join(literal(str(part)) for part in sorted(folder.glob(f"{name}-*")))
    return f"read_parquet([{parts}], hive_partitioning = 0)"
