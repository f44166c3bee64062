"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from canen_db.base.errors import CanenError, unknown
from canen_db.base.wording import listed
from canen_db.files import limits
from canen_db.files.file_reader import FileReader
from canen_db.files.sniffing import nothing_in
from canen_db.files.surrogates import whole
from canen_db.ingest import columns
from canen_db.ingest.readers import cells, header
from canen_db.ingest.table import Broken, Extent, Table

# A sheet has no separator, and so one way to be split.
_UNSPLIT = [""]
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})" ?/>')


def read(content: FileReader, chosen: Mapping[str, str], sheet: str | None) -> Table:
    tops = {
        name: top
        for name in sheet_names(content)
        if any(map(any, top := list(islice(rows_of(content, name), header.ROWS_TO_HEADER))))
    }
    if not tops:
        raise nothing_in(str(content), "is empty")
    name = _choose_sheet(str(content), tops, chosen, sheet)
    width = max(map(len, tops[name]))
    top = [row + [""] * (width - len(row)) for row in tops[name]]
    found = header.find(str(content), len(top), _splitter(top), _UNSPLIT, chosen)
    titles = (" ".join(filter(None, row)) for row in top[: max(found.position - 1, 0)])
    # The empty columns to the left of a table are no part of it.
    margin = min(next(i for i, cell in enumerate(row) if cell) for row in top if any(row))
    margin *= not any(map(columns.is_position, chosen.values()))
    found = replace(found, names=found.names[margin:])
    rows = _fitted(rows_of(content, name), found, margin)
    table = cells.as_table(str(content), "workbook", found, titles, rows, Extent())
    if len(tops) > 1 and sheet is None:
        table.remarks.append(f"only the sheet '{name}' was read: no other names a text.")
    return table


def _splitter(top: list[list[str]]) -> header.Split:
    return lambda row, _: [cell.strip() for cell in top[row]]


def _choose_sheet(
    file: str, tops: Mapping[str, list[list[str]]], chosen: Mapping[str, str], sheet: str | None
) -> str:
    if sheet is not None:
        if sheet not in tops:
            raise unknown(f"filled sheet in {file} named", sheet, tops)
        return sheet
    fitting = [
        name
        for name, top in tops.items()
        if columns.is_position(chosen.get("text", ""))
        or header.naming_text(len(top), _splitter(top), _UNSPLIT, chosen)
    ]
    if len(fitting) > 1:
        raise CanenError(
            f"In {file}, several sheets could hold the tweets: {listed(fitting)}. "
            f"Choose one, as in --sheet '{fitting[0]}'."
        )
    return next(chain(fitting, tops))


def _fitted(rows: Iterator[list[str]], top: header.Header, margin: int) -> Iterator[cells.Row]:
    end = margin + len(top.names)
    for position, row in islice(enumerate(rows, start=1), top.position, None):
        if len(row) > end or any(row[:margin]):
            yield Broken(position, "it has a cell outside the table's columns", "\t".join(row))
        elif "".join(row).strip():
            yield position, row[margin:] + [""] * (end - len(row)), sum(map(len, row))


def sheet_names(content: FileReader) -> list[str]:
    with closing(_open(content, formulas=True)) as book:
        return [sheet.title for sheet in book.worksheets]


def rows_of(content: FileReader, sheet: str) -> Iterator[list[str]]:
    """Yield every row as text, without its empty cells at the end.

    A tweet that starts with = is often saved as a formula. So a formula stands for itself, unless
    the workbook has its result. Cells that are merged down a column all have the value.
    """
    merged_down = _merged_down(content, sheet)
    # The value of each column that is in such a merge, and the index of the merge's last row.
    carried: dict[int, tuple[str, int]] = {}
    results = enumerate(_values(content, sheet, formulas=False))
    for index, row in enumerate(_values(content, sheet, formulas=True)):
        if any(map(_is_formula, row)):
            computed = next(values for at, values in results if at == index)
            row = tuple(map(_result_or_formula, row, computed))
        texts = list(map(_text, row))
        for column, last in merged_down.get(index, []):
            carried[column] = ("".join(texts[column : column + 1]), last)
        carried = {column: one for column, one in carried.items() if index <= one[1]}
        for column, (text, _) in carried.items() if any(texts) else []:
            texts += [""] * (column + 1 - len(texts))
            texts[column] = text
        while texts and not texts[-1]:
            texts.pop()
        yield texts


def _merged_down(content: FileReader, sheet: str) -> dict[int, list[tuple[int, int]]]:
    """Return the column and last row of each merge, by its first row. All count from 0."""
    merges = defaultdict(list)
    # openpyxl does not give merges when it streams a sheet, and they come after the rows.
    with (
        closing(_open(content, formulas=True)) as book,
        content.explained(),
        book[sheet]._get_source() as xml,
    ):
        end = b""
        while block := xml.read(2**20):
            text = end + block
            end = text[text.rfind(b">") + 1 :][-100:]
            for cells_named in _MERGE.findall(text):
                column, first, _, last = range_boundaries(cells_named.decode())
                merges[first - 1].append((column - 1, last - 1))
    return merges


def _is_formula(value: Any) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _result_or_formula(value: Any, result: Any) -> Any:
    # Libraries that cannot calculate store no result, or 0.
    is_missing = result in (None, 0, "#NAME?", "#ERROR!", "#VALUE!")
    return getattr(value, "text", value) if is_missing else result


def _text(value: Any) -> str:
    if isinstance(value, str):
        return whole(unescape(value)).replace("\r\n", "\n")
    # A number cell holds 15 digits. Written as a float, a longer one shows that it was rounded.
    if isinstance(value, int) and abs(value) >= 10**15 and float(f"{value:.16g}") == float(value):
        return f"{value}.0"
    return "" if value is None else str(value)


def _values(content: FileReader, name: str, formulas: bool) -> Iterator[tuple[Any, ...]]:
    with closing(_open(content, formulas)) as book, content.explained():
        sheet = book[name]
        # Some programs state a wrong size, and the rows past it would be missed.
        sheet.reset_dimensions()
        yield from sheet.iter_rows(values_only=True)


def _open(content: FileReader, formulas: bool) -> Any:
    with content.open() as stream:
        packed = io.BytesIO(stream.read(limits.LARGEST_WORKBOOK))
    try:
        members = zipfile.ZipFile(packed).infolist()
    except zipfile.BadZipFile as error:
        raise CanenError(f"{content} is cut off or damaged. Copy it again.") from error
    if not any(member.filename.startswith("xl/") for member in members):
        raise CanenError(
            f"{content} is not an Excel workbook. Save it as .xlsx or CSV, or unpack it if it is a "
            "zip file."
        )
    if sum(member.file_size for member in members) > limits.LARGEST_WORKBOOK:
        raise CanenError(
            f"{content} unpacks to over {limits.LARGEST_WORKBOOK // 2**30} GB, the limit for a "
            "workbook. Save it as CSV."
        )
    # The warnings are about styles and extensions that would be lost in saving.
    with content.explained(), warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(packed, read_only=True, data_only=not formulas)
