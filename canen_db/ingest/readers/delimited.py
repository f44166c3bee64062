"""CSV, TSV and their like."""

import csv
import hashlib
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, islice

from canen_db.ingest import columns, limits
from canen_db.ingest.content import Content
from canen_db.ingest.inputs import extension
from canen_db.ingest.readers import cells, header
from canen_db.ingest.readers.header import Header
from canen_db.ingest.table import CUT_OFF, Broken, Extent, Table

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "pipe"}

# A cell that is quoted as CSV writers do it, with its inner quotes doubled.
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

_Line = tuple[int, str]


def read(content: Content, chosen: Mapping[str, str]) -> Table:
    lines = content.lines()
    top = list(islice(lines, header.ROWS_TO_HEADER))
    separators = list(SEPARATORS)
    # In a text file that is all one column, a comma is part of a tweet.
    if chosen == {"text": "1"} and extension(str(content)) != ".csv":
        separators = ["\t"]
    found = header.find(str(content), len(top), _splitter(top, chosen), separators, chosen)
    first = top[max(found.position - 1, 0)]

    def body(lines: Iterable[str]) -> Iterator[_Line]:
        numbered = islice(enumerate(lines, start=1), found.position, None)
        # Where lines end in CRLF, so may the line breaks inside a text.
        if first.endswith("\r\n"):
            return ((number, line.replace("\r\n", "\n")) for number, line in numbered)
        return numbered

    class Dialect(csv.excel):
        delimiter = found.separator
        skipinitialspace = bool(found.position) and f"{found.separator} " in first
        strict = True

    if found.separator == "\t":
        width = first.count("\t") + 1 if found.position else len(found.names)
        if not _tabs_are_quoted((line for _, line in body(content.lines())), width):
            Dialect.quoting = csv.QUOTE_NONE
    extent = Extent(hashlib.md5("".join(top[: found.position + 1]).encode()).hexdigest())
    titles = (line.strip(f"{found.separator} \r\n") for line in top[: max(found.position - 1, 0)])
    rows = _rows(content, body(chain(top, lines)), Dialect, found, extent)
    return cells.as_table(f"{SEPARATORS[found.separator]}-separated", found, titles, rows, extent)


def split(line: str, separator: str) -> list[str]:
    """Return the cells of one line, trimmed."""
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _splitter(top: list[str], chosen: Mapping[str, str]) -> header.Split:
    """A header is one line. Without one the rows must be compared, and they may have several."""
    if not columns.is_position(chosen.get("text", "")):
        return lambda row, separator: split(top[row], separator)

    @cache
    def by_first_line(separator: str) -> dict[int, list[str]]:
        reader = csv.reader(top, delimiter=separator, skipinitialspace=True, strict=True)
        rows, start = {}, 0
        try:
            for row in reader:
                rows[start], start = [cell.strip() for cell in row], reader.line_num
        except csv.Error:
            rows |= {at: split(top[at], separator) for at in range(start, len(top))}
        return rows

    return lambda row, separator: by_first_line(separator).get(row, [])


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
    return for_quoted >= for_plain


def _rows(
    content: Content,
    lines: Iterator[_Line],
    dialect: type[csv.Dialect],
    top: Header,
    extent: Extent,
) -> Iterator[cells.Row]:
    """Yield rows. A stray quote costs only its line: those that it swallowed are read again."""
    again: deque[_Line] = deque()
    taken: list[_Line] = []
    size = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            size += len(line[1])
            if size > limits.LONGEST_RECORD or len(taken) > limits.MOST_LINES:
                raise csv.Error("record limit")
            yield line[1]

    width = len(top.names)
    rows = csv.reader(feed(), dialect)
    while True:
        taken.clear()
        size = 0
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            fault = _fault(str(error), taken)
            # A last row that is inside its quotes when the file ends.
            is_cut = "end of data" in str(error) and not _has_rows(taken, dialect, width)
            is_cut &= content.is_cut_off or len(taken) > 1 or not _is_ended(taken)
        else:
            extent.n_characters += size
            if not "".join(row).strip():
                continue
            is_open = not _is_ended(taken)
            is_cut = is_open and (
                content.is_cut_off or len(row) < width or "\ufffd" in row[-1][-1:]
            )
            if not is_cut and (len(row) == width or (len(row) > width and not any(row[width:]))):
                if is_open:
                    extent.open_position = taken[0][0]
                yield taken[0][0], row[:width], size
                continue
            fault = f"it has {len(row)} cells and the table has {width}"
        position, line = taken[0]
        if is_cut:
            content.is_cut_off = True
            yield Broken(position, CUT_OFF, "".join(line for _, line in taken))
            return
        is_oversize = fault in (limits.TOO_LONG, limits.TEXT_TOO_LONG)
        yield Broken(
            position, fault, line[: limits.KEPT_OF_OVERSIZE if is_oversize else None].rstrip("\r\n")
        )
        again.extendleft(reversed(taken[1:]))
        rows = csv.reader(feed(), dialect)


def _is_ended(taken: list[_Line]) -> bool:
    return taken[-1][1][-1:] in "\r\n"


def _fault(error: str, taken: list[_Line]) -> str:
    if "limit" in error and len(taken) == 1:
        return limits.TEXT_TOO_LONG if "field" in error else limits.TOO_LONG
    return "a quote is misplaced or never closed"


def _has_rows(taken: list[_Line], dialect: type[csv.Dialect], width: int) -> bool:
    """Tell the rows that a stray quote swallowed from the lines of a text that was cut off."""
    if width == 1:
        return _is_ended(taken)
    first, *later = (split(line, dialect.delimiter) for _, line in taken)
    return any(len(row) == width and row[0].isdigit() == first[0].isdigit() for row in later)
