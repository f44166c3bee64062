"""The SQL that ships with the package, and the quoting of values that go into SQL."""

import hashlib
import re
from graphlib import TopologicalSorter
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the SQL inside the package. A checkout holds it beside the package.
_ROOT = _PACKAGE if (_PACKAGE / "schema.sql").exists() else _PACKAGE.parent


def schema() -> str:
    return (_ROOT / "schema.sql").read_text(encoding="utf-8")


def query(name: str) -> str:
    """Return the text of sql/<name>.sql."""
    return (_ROOT / "sql" / f"{name}.sql").read_text(encoding="utf-8")


def folder(name: str) -> dict[str, str]:
    """Return the text of each file in sql/<name>, by file stem."""
    paths = sorted((_ROOT / "sql" / name).glob("*.sql"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def reports() -> list[str]:
    """Return the statements of sql/reports, each after those that it reads."""
    texts = {
        f"{'internal' if f'view internal.{stem} ' in text else 'main'}.{stem}": text
        for stem, text in folder("reports").items()
    }
    reads = {
        name: [used for used in re.findall(r"\w+\.\w+", text) if used in texts and used != name]
        for name, text in texts.items()
    }
    return [texts[name] for name in TopologicalSorter(reads).static_order()]


def literal(text: str) -> str:
    """Quote a string, for the few statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def stamp(*parts: str) -> str:
    """Return a digest that changes when any part does."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def parquet_parts(folder: Path, name: str) -> str:
    """Return the table function that reads the files <name>-* of a folder, in order."""
    parts = ", ".join(literal(str(part)) for part in sorted(folder.glob(f"{name}-*")))
    return f"read_parquet([{parts}], hive_partitioning = 0)"
