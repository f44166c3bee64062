"""Reading the sheets of an Excel workbook as rows of text."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from canen_db.base.errors import CanenError
from canen_db.files import limits, surrogates
from canen_db.files.file_reader import FileReader, reporting_errors

_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})" ?/>')
# What a workbook stores as a formula's result if the formula failed or was never calculated.
_NO_RESULT = (None, 0, "#NAME?", "#ERROR!", "#VALUE!")


def sheet_names(reader: FileReader) -> list[str]:
    with _open(reader) as book:
        return [sheet.title for sheet in book.worksheets]


def rows_of(reader: FileReader, sheet: str) -> Iterator[list[str]]:
    """Yield every row as text, without its trailing empty cells.

    A text that starts with = is often saved as a formula, so a formula with no result is read as
    text. When cells are merged vertically, every row of the merge gets the value.
    """
    merges = _vertical_merges(reader, sheet)
    # For each column that is inside a merge: the merged text, and the index of the last row.
    active: dict[int, tuple[str, int]] = {}
    result_rows = enumerate(_raw_rows(reader, sheet, data_only=True))
    for index, row in enumerate(_raw_rows(reader, sheet, data_only=False)):
        if any(map(_is_formula, row)):
            results = next(values for result_index, values in result_rows if result_index == index)
            row = tuple(map(_result_or_formula, row, results))
        texts = list(map(_as_text, row))
        for column, last_row in merges.get(index, []):
            active[column] = ("".join(texts[column : column + 1]), last_row)
        active = {column: merge for column, merge in active.items() if index <= merge[1]}
        for column, (text, _) in active.items() if any(texts) else []:
            texts += [""] * (column + 1 - len(texts))
            texts[column] = text
        while texts and not texts[-1]:
            texts.pop()
        yield texts


def _vertical_merges(reader: FileReader, sheet: str) -> dict[int, list[tuple[int, int]]]:
    """Return the (column, last row) of each merge, keyed by its first row. All count from 0."""
    merges = defaultdict(list)
    # openpyxl does not report merges in streaming mode, so they are read from the sheet's XML.
    with _open(reader) as book, book[sheet]._get_source() as xml:
        unfinished_tag = b""
        while block := xml.read(2**20):
            text = unfinished_tag + block
            unfinished_tag = text[text.rfind(b">") + 1 :][-100:]
            for cell_range in _MERGE.findall(text):
                column, first_row, _, last_row = range_boundaries(cell_range.decode())
                merges[first_row - 1].append((column - 1, last_row - 1))
    return merges


def _is_formula(value: Any) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _result_or_formula(value: Any, result: Any) -> Any:
    return getattr(value, "text", value) if result in _NO_RESULT else result


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return surrogates.repair(unescape(value)).replace("\r\n", "\n")
    # Excel keeps 15 digits. A longer number gets ".0", so that the check for rounded ids sees it.
    if isinstance(value, int) and abs(value) >= 10**15 and float(f"{value:.16g}") == float(value):
        return f"{value}.0"
    return "" if value is None else str(value)


def _raw_rows(reader: FileReader, sheet: str, data_only: bool) -> Iterator[tuple[Any, ...]]:
    """Yield the cells' values: formulas' results if `data_only`, and otherwise the formulas."""
    with _open(reader, data_only) as book:
        # Some programs record too small a size for the sheet, which would hide the later rows.
        book[sheet].reset_dimensions()
        yield from book[sheet].iter_rows(values_only=True)


@contextmanager
def _open(reader: FileReader, data_only: bool = False) -> Iterator[Any]:
    with reader.open() as stream:
        data = io.BytesIO(stream.read(limits.MAX_WORKBOOK_BYTES))
    try:
        members = zipfile.ZipFile(data).infolist()
    except zipfile.BadZipFile as error:
        raise CanenError(f"{reader} is cut off or damaged. Copy it again.") from error
    if not any(member.filename.startswith("xl/") for member in members):
        raise CanenError(
            f"{reader} is not an Excel workbook. Save it as .xlsx or CSV, or unpack it if it is a "
            "zip file."
        )
    if sum(member.file_size for member in members) > limits.MAX_WORKBOOK_BYTES:
        raise CanenError(
            f"{reader} unpacks to over {limits.MAX_WORKBOOK_BYTES // 2**30} GB, the limit for a "
            "workbook. Save it as CSV."
        )
    with reporting_errors(reader):
        # openpyxl warns about styles and extensions that it could not save again.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(data, read_only=True, data_only=data_only)
        with closing(book):
            yield book
