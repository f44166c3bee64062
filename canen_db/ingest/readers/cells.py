"""Rows of cells, as separated tables and workbooks have them, gathered into parts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.ingest import table
from canen_db.ingest.layout import Layout
from canen_db.ingest.readers.header import Header
from canen_db.ingest.table import Batch, Broken, Extent, Part, Table

# A row's position, its cells and its size, or a record that is no row.
Row = tuple[int, list[str], int] | Broken


def as_table(
    file: str,
    container: str,
    header: Header,
    above: Iterable[str],
    rows: Iterable[Row],
    extent: Extent,
) -> Table:
    names = table.column_names(header.names)
    remarks = [f"taken for a title above the header: {line[:100]}" for line in above if line]
    if not header.position:
        remarks.append("read as having no header, so its first line is a record.")
    parts = _parts(file, rows, header.names if header.position else [])
    columns = {name: (name,) for name in names}
    return Table(
        container, columns, parts, partial(_assemble, names), remarks=remarks, extent=extent
    )


def _parts(file: str, rows: Iterable[Row], header: list[str]) -> Iterator[Part]:
    headings = set(header)
    rows = iter(rows)
    while True:
        cells: list[list[str]] = []
        positions, broken = [], []
        n_bytes = n_headers = 0
        for row in rows:
            if isinstance(row, Broken):
                broken.append(row)
                n_bytes += len(row.record)
            elif row[1][-1] in headings and set(row[1]) == headings:
                if row[1] != header:
                    raise CanenError(
                        f"{file} has another header at position {row[0]}, with the columns in "
                        "another order. Ingest the files that were joined, each as it is."
                    )
                n_headers += 1
            else:
                positions.append(row[0])
                cells.append(row[1])
                n_bytes += row[2]
            if n_bytes > table.BYTES_A_PART or len(cells) + len(broken) >= table.ROWS_A_PART:
                break
        if not (cells or broken or n_headers):
            return
        yield Part(cells, positions, n_bytes, broken, n_headers)


def _assemble(names: list[str], parts: Sequence[Part], layout: Layout) -> Batch:
    rows = [row for part in parts for row in part.records]
    places: dict[table.Path, int] = {(name,): index for index, name in enumerate(names)}
    indexes = {name: places[path] for name, path in layout.known_paths.items()}
    columns = {
        name: [row[i] for row in rows]
        if (i := indexes.get(name)) is not None
        else [None] * len(rows)
        for name in layout.columns
    }
    return Batch(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), table.places(parts))
