"""What every reader gives: named columns, and the records in parts.

A part is cheap to make. The work is done on batches, which join the parts of many small files.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

if TYPE_CHECKING:
    from canen_db.ingest.formats.format import Format
    from canen_db.ingest.layout import Layout

ROWS_A_BATCH = 100_000
BYTES_A_BATCH = 64 * 2**20
ROWS_A_PART = 20_000
BYTES_A_PART = 2**20

# The reason for rejecting the record that a file ends in.
CUT_OFF = "the file is cut off in the middle of it"

# The columns of the records that are rejected.
REJECTS = {"file_number": pl.Int32, "position": pl.Int64, "reason": pl.String, "record": pl.String}

# The keys and indexes that lead to a value in a record.
Path = tuple[str | int, ...]


class Broken(NamedTuple):
    """A record that could not be read as a row."""

    position: int
    reason: str
    record: str


@dataclass(frozen=True)
class Part:
    """Consecutive records of one file, in the form that its table's `assemble` takes."""

    records: Any
    # Each record's line in a text file, or its number in a sheet, an array or a frame, from 1.
    positions: Any
    n_bytes: int
    broken: Sequence[Broken] = ()
    # Lines that are no records of posts, such as the header again in files that were joined.
    n_notices: int = 0


@dataclass(frozen=True)
class Batch:
    # The layout's columns: text, except for times that are stored as times.
    rows: pl.DataFrame
    # Each row's `part` (an index into those assembled) and `position`, and the `fault` for
    # which it is to be rejected, if its reader knows one. `has_notice` says that it has a key of
    # the format's `notices`. JSON adds the `record`.
    places: pl.DataFrame


@dataclass
class Extent:
    """How a separated table begins and ends, by which a cut copy and the whole one are matched."""

    opening: str | None = None
    n_characters: int = 0
    # The position of the last row, if nothing shows that it is whole.
    open_position: int | None = None


@dataclass
class Table:
    # Such as "comma-separated".
    container: str
    # The columns of plain values. A nested one is named by its path: user.id, langs.0.
    columns: Mapping[str, Path]
    parts: Iterator[Part]
    assemble: Callable[[Sequence[Part], Layout], Batch]
    # The names at the top that hold objects or lists.
    nested: Sequence[str] = ()
    # Set where the format was recognised before all columns were seen. Any path can then be read.
    format: Format | None = None
    # Whatever else must be equal for two tables' parts to be assembled together.
    types: str = ""
    # What the user should hear about how the file was understood.
    remarks: list[str] = field(default_factory=list)
    # Known once the parts have been read.
    extent: Extent = field(default_factory=Extent)


def places(parts: Sequence[Part]) -> pl.DataFrame:
    positions = [np.asarray(part.positions, np.int64) for part in parts]
    indexes = np.repeat(np.arange(len(parts)), list(map(len, positions)))
    return pl.DataFrame({"part": indexes, "position": np.concatenate(positions)}).with_columns(
        fault=pl.lit(None, pl.String), has_notice=False
    )


def column_name(path: Path) -> str:
    name = ".".join(map(str, path))
    # polars would take these for patterns.
    return f"{name}_" if name == "*" or (name.startswith("^") and name.endswith("$")) else name


def column_names(header: Iterable[str]) -> list[str]:
    """Name empty and repeated headings. A repeat still competes for the same field."""
    names: dict[str, None] = {}
    for number, heading in enumerate(header, start=1):
        name = column_name((heading or f"column {number}",))
        if name in names:
            name += "_"
        while name in names:
            name += str(number)
        names[name] = None
    return list(names)
