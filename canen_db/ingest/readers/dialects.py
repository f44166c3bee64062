"""Working out how a separated table is written: its separator, header and quoting."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice

from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import extension
from canen_db.ingest import columns
from canen_db.ingest.readers import header
from canen_db.ingest.readers.header import Header

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "pipe"}
# A table of one column has no separator, and is split at one that no text has.
_NONE = "\x1f"

# A cell that is quoted as CSV writers do it, with its inner quotes doubled.
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


@dataclass(frozen=True)
class Dialect:
    header: Header
    is_quoted: bool = True
    # Whether a space follows each separator.
    is_spaced: bool = False
    # How many cells a row may have, if those past the header's are empty.
    most_cells: int = 0

    @property
    def name(self) -> str:
        return f"{SEPARATORS.get(self.header.separator, 'line')}-separated"

    def reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.header.separator,
            quoting=csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE,
            skipinitialspace=self.is_spaced,
            strict=True,
        )


def find(content: FileReader, top: list[str], chosen: Mapping[str, str]) -> Dialect:
    rows_at = cache(partial(_by_first_line, top))
    by_position = columns.is_position(chosen.get("text", ""))
    # In a text file that is all one column, a comma is part of a tweet.
    is_plain_text = chosen == {"text": "1"} and extension(str(content)) != ".csv"

    def cells(row: int, separator: str) -> list[str]:
        """A header is one line. Without one, rows are compared, and they may have several."""
        return rows_at(separator).get(row, []) if by_position else split(top[row], separator)

    found = header.find(
        str(content), len(top), cells, ["\t"] if is_plain_text else [*SEPARATORS], chosen
    )
    line = top[max(found.position - 1, 0)]
    body = islice(content.lines(), found.position, None)
    if len(found.names) == 1 and (found.separator not in line or not found.position):
        is_quoted = (bool(found.position) or not is_plain_text) and _lines_are_quoted(body)
        return Dialect(replace(found, separator=_NONE), is_quoted)

    width = len(split(line, found.separator)) if found.position else len(found.names)
    is_quoted = found.separator != "\t" or _tabs_are_quoted(body, width)
    is_spaced = bool(found.position) and f"{found.separator} " in line
    rows = [
        row for at, row in rows_at(found.separator).items() if at >= found.position and any(row)
    ]
    if rows and all(len(row) > len(found.names) for row in rows):
        if not any(cell for row in rows for cell in row[len(found.names) :]):
            width = max(width, *map(len, rows))
        elif all(len(row) == width + 1 and row[0].isdigit() for row in rows):
            # R's write.table gives the row numbers no heading.
            found = replace(found, names=["", *found.names])
    return Dialect(found, is_quoted, is_spaced, width)


def split(line: str, separator: str) -> list[str]:
    """Return the cells of one line, trimmed."""
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _by_first_line(top: list[str], separator: str) -> dict[int, list[str]]:
    reader = csv.reader(top, delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = {}, 0
    try:
        for row in reader:
            rows[start], start = [cell.strip() for cell in row], reader.line_num
    except csv.Error as error:
        # Where the lines end inside a row, that says nothing against those before.
        if "end of data" not in str(error) or len(rows) < 2:
            rows |= {at: split(top[at], separator) for at in range(start, len(top))}
    return rows


def _lines_are_quoted(lines: Iterable[str]) -> bool:
    """In one column, a writer of CSV leaves no quote outside a quoted cell, and closes each."""
    for_quoted = for_plain = 0
    inside = False
    for line in lines:
        text = line.rstrip("\r\n")
        if inside or text.startswith('"'):
            text = '"' * inside + text
            inside = not _QUOTED.fullmatch(text) and bool(_QUOTED.fullmatch(text + '"'))
            if not inside:
                for_quoted += bool(_QUOTED.fullmatch(text))
                for_plain += not _QUOTED.fullmatch(text)
    return for_quoted >= for_plain


def _tabs_are_quoted(lines: Iterable[str], width: int) -> bool:
    """Tell a spreadsheet's TSV, which quotes cells, from a plain one, where a quote is just text.

    Each cell that starts with a quote votes. Only a plain file has one that is quoted wrongly
    within a whole row, and only a quoted file has one that runs over the end of a short row or
    into the next.
    """
    for_quoted = for_plain = 0
    inside = False
    for line in lines:
        cells = line.rstrip("\r\n").split("\t")
        if inside:
            inside = False
            if len(cells) != width:
                for_plain -= 1
                for_quoted += 1
                continue
        if '"' not in line:
            continue
        for cell in cells:
            if cell.startswith('"'):
                if _QUOTED.fullmatch(cell) or len(cells) != width:
                    for_quoted += 1
                else:
                    for_plain += 1
                    inside = cell is cells[-1] and bool(_QUOTED.fullmatch(cell + '"'))
    # A few wrong quotes may be damage. Many are no spreadsheet's, even if more texts look quoted.
    return for_quoted >= for_plain * (1 if for_plain < 5 else 10)
