"""CSV, TSV and their like."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from pathlib import Path

from canen_db.errors import CanenError
from canen_db.ingest import files
from canen_db.ingest.table import Record, Table, batched

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "pipe"}

# How far down a title and notes may push the header.
_LINES_TO_HEADER = 30
# A cell that is quoted as CSV writers do it, with its inner quotes doubled.
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def read(path: Path, encoding: str, names_text: Callable[[str], bool]) -> Table:
    """Read the table whose header has a cell that `names_text`."""
    top = list(islice(files.lines(path, encoding), _LINES_TO_HEADER))
    position, separator = _find_header(path, top, names_text)
    *above, header_line = top[:position]
    header = split(header_line, separator)
    while not header[-1]:
        header.pop()

    def body() -> Iterator[tuple[int, str]]:
        numbered = islice(enumerate(files.lines(path, encoding), start=1), position, None)
        # Where lines end in CRLF, so may the line breaks inside a text.
        if header_line.endswith("\r\n"):
            return ((number, line.replace("\r\n", "\n")) for number, line in numbered)
        return numbered

    class Layout(csv.excel):
        delimiter = separator
        skipinitialspace = f"{separator} " in header_line
        strict = True

    n_cells = header_line.count("\t") + 1
    if separator == "\t" and not _tabs_are_quoted((line for _, line in body()), n_cells):
        Layout.quoting = csv.QUOTE_NONE
    columns = _distinct_names(header)
    records = _records(body(), Layout, header)
    titles = [title for line in above if (title := line.strip(f"{separator} \r\n"))]
    name = f"{SEPARATORS[separator]}-separated"
    return Table(name, columns, batched(records, columns), above=titles)


def split(line: str, separator: str) -> list[str]:
    """Return the cells of one line, trimmed."""
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _find_header(path: Path, top: list[str], names_text: Callable[[str], bool]) -> tuple[int, str]:
    """Return the position and the separator of the header among a file's first lines."""
    first = next(dropwhile(str.isspace, top), None)
    if first is None:
        raise CanenError(f"{path} is empty.")
    if "\0" in first:
        raise CanenError(f"{path} is not plain text. If it is UTF-16, add --encoding utf-16.")
    found = []
    for separator in SEPARATORS:
        widest_above = 1
        for position, line in enumerate(top, start=1):
            cells = list(filter(None, split(line, separator)))
            # Under a line as full as itself, a line is a row that happens to say "tweet".
            is_fullest = len(cells) > widest_above or len(cells) == widest_above == 1
            if is_fullest and any(map(names_text, cells)):
                could_be_title = re.findall(r"\w+", line.lower()) == ["tweets"]
                found.append((could_be_title, position, -len(cells), separator))
            widest_above = max(widest_above, len(cells))
    if not found:
        raise CanenError(
            f"{path} has no header that names the text. It starts: {first.strip()[:200]}\n"
            "Name the column with --map text=COLUMN, or add a header line."
        )
    _, position, _, separator = min(found)
    return position, separator


def _distinct_names(header: Sequence[str]) -> list[str]:
    names = [name or f"column {number}" for number, name in enumerate(header, start=1)]
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        # A repeat gets trailing underscores, so that it still competes for the same field.
        distinct.append(name + "_" * (seen[name] - 1))
    return distinct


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


def _records(
    lines: Iterator[tuple[int, str]], layout: type[csv.Dialect], header: list[str]
) -> Iterator[Record]:
    """Yield records. A stray quote costs only its line: those that it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    width = len(header)
    rows = csv.reader(feed(), layout)
    while True:
        taken.clear()
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            too_long = "field limit" in str(error) and len(taken) == 1
            fault = "a cell is too long" if too_long else "a quote is misplaced or never closed"
        else:
            if not "".join(cells).strip() or cells[:width] == header:
                continue
            if len(cells) == width or (len(cells) > width and not any(cells[width:])):
                yield Record(taken[0][0], cells[:width])
                continue
            fault = f"it has {len(cells)} cells and the header has {width}"
        yield Record(taken[0][0], fault=fault, text=taken[0][1].rstrip("\r\n"))
        again.extendleft(reversed(taken[1:]))
        rows = csv.reader(feed(), layout)
