"""Writing CSV that is safe to open in a spreadsheet: a formula gets a leading apostrophe.

Each function returns the number of texts that it escaped in that way.
"""

import csv
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO, TextIO

from canen_db.base.console import Console, printable
from canen_db.base.wording import counted
from canen_db.files.spreadsheets import FORMULA

if TYPE_CHECKING:
    import polars as pl

_FORMULA_BUT_NOT_NUMBER = re.compile(rf"(?![-+][\d.]+\Z){FORMULA}")


def write_frames(frames: Iterable["pl.DataFrame"], file: BinaryIO) -> int:
    """Write frames as one table, after a byte-order mark that tells spreadsheets it is UTF-8."""
    import polars as pl

    texts, formula, n_escaped = pl.col(pl.String), f"^({FORMULA})", 0
    for number, frame in enumerate(frames):
        n_escaped += sum(int(column.sum()) for column in frame.select(texts.str.contains(formula)))
        escaped = frame.with_columns(texts.str.replace(formula, "'$1"))
        file.write(escaped.write_csv(include_bom=number == 0, include_header=number == 0).encode())
    return n_escaped


def write_rows(rows: Iterable[Iterable[object]], stream: TextIO) -> int:
    """Write rows of Python values, without importing polars. Signed numbers are not escaped."""
    is_terminal, n_escaped = stream.isatty(), 0

    def escape(cell: object) -> object:
        nonlocal n_escaped
        if not isinstance(cell, str):
            return cell
        if _FORMULA_BUT_NOT_NUMBER.match(cell):
            n_escaped += 1
            cell = f"'{cell}"
        return printable(cell) if is_terminal else cell

    csv.writer(stream).writerows(map(escape, row) for row in rows)
    return n_escaped


def warn_about_escapes(console: Console, n_escaped: int, alternative: str) -> None:
    if n_escaped:
        console.warn(
            f"Added an apostrophe before {counted(n_escaped, 'text')} that a spreadsheet would run "
            f"as a formula. For the unchanged texts, use {alternative}."
        )
