"""Finding a table's header among its first rows, or finding that it has none."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import mode

from canen_db.base.errors import CanenError
from canen_db.ingest import columns, formats

# How far down a title and notes may push the header.
ROWS_TO_HEADER = 30

# The trimmed cells of a row, counted from 0, when it is split at a separator.
Split = Callable[[int, str], list[str]]


@dataclass(frozen=True)
class Header:
    # Its row, from 1. With no header it is 0, and the names are the positions.
    position: int
    separator: str
    names: list[str]


def find(
    file: str, n_rows: int, split: Split, separators: Sequence[str], chosen: Mapping[str, str]
) -> Header:
    if columns.is_position(chosen.get("text", "")):
        return _by_position(file, n_rows, split, separators, chosen)
    if header := naming_text(n_rows, split, separators, chosen):
        return header
    raise _no_header(file, n_rows, split, separators, chosen)


def naming_text(
    n_rows: int, split: Split, separators: Sequence[str], chosen: Mapping[str, str]
) -> Header | None:
    """Return the first row that names the text. 'Tweets' alone is a title if another does too."""
    widest_above = dict.fromkeys(separators, 1)
    title = None
    for row in range(n_rows):
        found = []
        for separator in separators:
            cells = split(row, separator)
            width = sum(map(bool, cells))
            # Under a line as full as itself, a line is a row that happens to say "tweet".
            is_fullest = width > widest_above[separator] or width == widest_above[separator] == 1
            if is_fullest and _could_be_header(cells, chosen):
                found.append(Header(row + 1, separator, _trimmed(cells)))
            if width > 1:
                widest_above[separator] = max(widest_above[separator], len(_trimmed(cells)))
        if found:
            header = max(found, key=lambda one: sum(map(bool, one.names)))
            if re.findall(r"\w+", " ".join(header.names).lower()) != ["tweets"]:
                return header
            title = title or header
    return title


def _could_be_header(cells: list[str], chosen: Mapping[str, str]) -> bool:
    texts = [cell for cell in cells if columns.names_text(cell, chosen)]
    # Beside a number, "tweet" is the kind of a row.
    if texts == ["tweet"] and "text" not in chosen and any(map(str.isdigit, cells)):
        return sum(map(columns.names_field, cells)) > 1
    return bool(texts) or (len(cells) > 2 and formats.recognise(cells) is not None)


def _by_position(
    file: str, n_rows: int, split: Split, separators: Sequence[str], chosen: Mapping[str, str]
) -> Header:
    separator, width = _most_regular(n_rows, split, separators)
    rows = ((row, split(row, separator)) for row in range(n_rows))
    # A title has one cell.
    full = (one for one in rows if len(one[1]) == width and sum(map(bool, one[1])) >= min(width, 2))
    row, cells = next(full, (0, []))
    index = int(chosen["text"]) - 1
    is_numbered = [cell for cell in cells if cell] == list(map(str, range(sum(map(bool, cells)))))
    if is_numbered and width > 1:
        raise CanenError(
            f"{file} has the header 0, 1, 2..., so a number could be a column's name or its "
            "position. Remove the header and count from 1, or give the columns other names."
        )
    is_header = (
        any(columns.names_field(cell, "text") for cell in cells[index : index + 1])
        or sum(map(columns.names_field, cells)) > 1
        or any(name in cells for name in chosen.values() if name and not columns.is_position(name))
    )
    if is_header:
        return Header(row + 1, separator, _trimmed(cells))
    return Header(0, separator, [str(number) for number in range(1, width + 1)])


def _most_regular(n_rows: int, split: Split, separators: Sequence[str]) -> tuple[str, int]:
    """Return the separator that gives the most rows one number of cells, and that number."""
    best = (0, "," if "," in separators else separators[0], 1)
    for separator in separators:
        rows = (split(row, separator) for row in range(n_rows))
        widths = [len(cells) for cells in rows if any(cells)]
        width = mode([width for width in widths if width > 1] or [1])
        if width > 1 and widths.count(width) > max(best[0], len(widths) / 2):
            best = (widths.count(width), separator, width)
    return best[1:]


def _no_header(
    file: str, n_rows: int, split: Split, separators: Sequence[str], chosen: Mapping[str, str]
) -> CanenError:
    separator, width = _most_regular(n_rows, split, separators)
    rows = [cells for row in range(n_rows) if any(cells := split(row, separator))]
    body = rows[len(rows) > 1 :]
    has_ids = [any(re.fullmatch(r"[x']?\d{8,20}|\d[.,]\d+E\+1\d", one) for one in r) for r in body]
    has_words = any(re.search(r"[^\W\d]\s+\S+\s+\S|[^\W\d]{25}", one) for r in body for one in r)
    if 2 * sum(has_ids) > len(body) and not has_words and "text" not in chosen:
        other = " If one of its columns is the text, name it with --map text=COLUMN." * (width > 1)
        return CanenError(f"{file} {columns.HYDRATE}{other}")
    wordiest = max(
        range(width),
        key=lambda i: sum(len(re.findall(r"[a-z] ", "".join(r[i : i + 1]))) for r in rows),
    )
    named = f" '{chosen['text']}'" if "text" in chosen else ""
    return CanenError(
        f"{file} has no header that names the text{named}. It starts: "
        f"{(separator or ' ').join(rows[0] if rows else [])[:200]}\n"
        "Name the column with --map text=COLUMN. If there is no header, give each field's "
        f"position from 1, as in --map text={wordiest + 1}."
        + " Prose that is not tweets is loaded with `canen ingest --general`."
        * (width == 1)
    )


def _trimmed(cells: list[str]) -> list[str]:
    while not cells[-1]:
        cells = cells[:-1]
    return cells
