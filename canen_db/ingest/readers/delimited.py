"""CSV, TSV and their like."""

import csv
import hashlib
import re
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from canen_db.files import limits
from canen_db.files.file_reader import FileReader
from canen_db.ingest.readers import cells, dialects, header
from canen_db.ingest.readers.dialects import Dialect
from canen_db.ingest.table import CUT_OFF, Broken, Extent, Table

_BAD_QUOTE = "a quote is misplaced or never closed"
# The lines of a text that is not unusually long.
_FEW_LINES = 30

_Line = tuple[int, str]


def read(content: FileReader, chosen: Mapping[str, str]) -> Table:
    lines = content.lines()
    top = list(islice(lines, header.ROWS_TO_HEADER))
    dialect = dialects.find(content, top, chosen)
    n_above = dialect.header.position
    body: Iterator[_Line] = islice(enumerate(chain(top, lines), start=1), n_above, None)
    # Where lines end in CRLF, so may the line breaks inside a text.
    if top[max(n_above - 1, 0)].endswith("\r\n"):
        body = ((number, line.replace("\r\n", "\n")) for number, line in body)
    extent = Extent(hashlib.md5("".join(top[: n_above + 1]).encode()).hexdigest())
    titles = (line.strip(",;|\t \r\n") for line in top[: max(n_above - 1, 0)])
    rows = _rows(content, _Lines(body), dialect, extent)
    return cells.as_table(str(content), dialect.name, dialect.header, titles, rows, extent)


class _Lines:
    """Feeds the csv module, and remembers what it took for the current row."""

    def __init__(self, lines: Iterator[_Line]) -> None:
        self._lines = lines
        self._again: deque[_Line] = deque()
        self.taken: list[_Line] = []
        self.size = 0
        self.most_lines = limits.MOST_LINES

    def __iter__(self) -> Iterator[str]:
        while line := self._next():
            self.taken.append(line)
            self.size += len(line[1])
            if self.size > limits.MAX_RECORD_BYTES or len(self.taken) > self.most_lines:
                raise csv.Error("record limit")
            yield line[1]

    def _next(self) -> _Line | None:
        return self._again.popleft() if self._again else next(self._lines, None)

    def keep(self, n_lines: int) -> str:
        """Return the first of the lines taken, and have the rest read again."""
        self._again.extendleft(reversed(self.taken[n_lines:]))
        del self.taken[n_lines:]
        return "".join(line for _, line in self.taken)

    def look_ahead(self) -> None:
        while len(self.taken) < _FEW_LINES and (line := self._next()):
            self.taken.append(line)

    @property
    def is_ended(self) -> bool:
        return self.taken[-1][1][-1:] in "\r\n"


def _rows(
    content: FileReader, lines: _Lines, dialect: Dialect, extent: Extent
) -> Iterator[cells.Row]:
    """Yield rows. A stray quote costs only its line: those that it swallowed are read again."""
    width = len(dialect.header.names)
    rows = dialect.reader(lines)
    while True:
        lines.taken.clear()
        lines.size = 0
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            fault = _fault(str(error), content, lines, dialect)
        else:
            extent.n_characters += lines.size
            if not "".join(row).strip():
                continue
            # A character that was cut in two is decoded as U+FFFD.
            is_short = content.is_cut_off or len(row) < width or row[-1].endswith("\ufffd")
            if is_short and not lines.is_ended:
                fault = CUT_OFF
            elif len(row) == width or (
                width < len(row) <= dialect.most_cells and not any(row[width:])
            ):
                if not lines.is_ended:
                    extent.open_position = lines.taken[0][0]
                lines.most_lines = limits.MOST_LINES
                yield lines.taken[0][0], row[:width], lines.size
                continue
            else:
                fault = f"it has {len(row)} cells and the table has {width}"
        content.is_cut_off |= fault == CUT_OFF
        # Or a run of stray quotes would have the same lines read again and again.
        if len(lines.taken) > _FEW_LINES:
            lines.most_lines = _FEW_LINES
        record = lines.keep(_n_lost(fault, lines, dialect)).rstrip("\r\n")
        yield Broken(lines.taken[0][0], fault, limits.kept(fault, record))
        rows = dialect.reader(lines)


def _fault(error: str, content: FileReader, lines: _Lines, dialect: Dialect) -> str:
    if "limit" in error and len(lines.taken) == 1:
        return limits.TEXT_TOO_LONG if "field" in error else limits.TOO_LONG
    could_be_cut = content.is_cut_off or len(lines.taken) > 1 or not lines.is_ended
    if "end of data" in error and could_be_cut and not _has_rows(lines, dialect):
        return CUT_OFF
    return _BAD_QUOTE


def _has_rows(lines: _Lines, dialect: Dialect) -> bool:
    """Tell the rows that a stray quote swallowed from the lines of a text that was cut off."""
    if (width := len(dialect.header.names)) == 1:
        return lines.is_ended
    first, *later = (dialects.split(line, dialect.header.separator) for _, line in lines.taken)
    return any(len(row) == width and row[0].isdigit() == first[0].isdigit() for row in later)


def _n_lost(fault: str, lines: _Lines, dialect: Dialect) -> int:
    """Return how many lines belong to the rejected record."""
    if fault == CUT_OFF:
        return len(lines.taken)
    if fault != _BAD_QUOTE or lines.taken[0][1].count('"') % 2 == 0:
        return 1
    # A text whose inner quotes are not doubled goes on to a line with a closing quote alone.
    lines.look_ahead()
    edge = re.escape(dialect.header.separator)
    for index, (_, line) in enumerate(lines.taken[1:_FEW_LINES], start=2):
        if '"' in line:
            return index if re.match(rf'[^"]*[^"{edge}]"(?:{edge}|\s*$)', line) else 1
    return 1
