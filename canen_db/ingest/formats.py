"""Which reader takes which file."""

from collections.abc import Callable
from pathlib import Path

from canen_db.errors import CanenError, listed
from canen_db.ingest import delimited, files, json_lines, parquet
from canen_db.ingest.table import Table

# A reader takes the path, the encoding, and a test of whether a column's name names the text.
_READERS = {
    **dict.fromkeys([".parquet", ".pq"], parquet.read),
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], delimited.read),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], json_lines.read),
}


def read(path: Path, encoding: str, names_text: Callable[[str], bool]) -> Table:
    if not (reader := _READERS.get(files.extension(path))):
        raise CanenError(
            f"The name of {path} does not say a format that can be read. "
            f"Save or rename it as one of: {listed(_READERS)}."
        )
    return reader(path, encoding, names_text)
