"""Tables for people to read. No value is ever cut short."""

import shutil
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from canen_db.base.console import printable
from canen_db.present import formatting

if TYPE_CHECKING:
    import polars as pl

Row = Sequence[object]

_GAP = 2
# A column of text is wrapped no narrower than this.
_NARROWEST = 24


def print_paragraph(text: str, bullet: str = "") -> None:
    width = min(shutil.get_terminal_size((100, 0)).columns, 100)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    wrapper.initial_indent, wrapper.subsequent_indent = bullet, " " * len(bullet)
    print(wrapper.fill(printable(text)))


def filled(frame: "pl.DataFrame") -> "pl.DataFrame":
    """Leave out the columns that have no value."""
    return frame.select(column.name for column in frame if column.count())


def print_frame(frame: "pl.DataFrame", title: str | None = None) -> None:
    print_rows(frame.columns, frame.rows(), title)


def print_rows(
    names: Sequence[str], rows: Sequence[Row], title: str | None = None, fold: bool = False
) -> None:
    """Print a table, in several parts if the terminal is too narrow for one.

    A column with one value in every row goes beneath the table: a label always if `fold` is set,
    and any but a score if that saves room.
    """
    console = Console(highlight=False)
    width = console.width = console.width if console.is_terminal else 1_000_000
    columns = [_Column(name, [row[i] for row in rows]) for i, name in enumerate(names)]
    constant = [column for column in columns[1:] if len(set(column.cells)) == 1]
    beneath = [
        column for column in constant if fold and not column.is_number and column is not columns[1]
    ]
    if len(rows) > 1 and not _fits([one for one in columns if one not in beneath], width):
        beneath = [column for column in constant if not column.is_score]

    if title:
        console.print(Text(printable(title), style="bold"), soft_wrap=True)
    for number, part in enumerate(_parts([one for one in columns if one not in beneath], width)):
        with console.capture() as captured:
            console.print(_table(part, width))
        print("\n" * bool(number) + "\n".join(map(str.rstrip, captured.get().splitlines())))
    if beneath:
        shared = "; ".join(f"{column.name}: {column.cells[0]}" for column in beneath)
        print(textwrap.fill(f"In every row: {shared}", min(width, 100), subsequent_indent="  "))
    if title:
        print()


class _Column:
    def __init__(self, name: str, values: list[object]) -> None:
        self.name = printable(name)
        self.is_number = formatting.are_numbers(values)
        self.is_score = any(isinstance(value, float) for value in values)
        self.cells = [one.replace("\n", "\\n") for one in formatting.spelled(name, values, "NULL")]
        self.widest = max(map(cell_len, [self.name, *self.cells]))
        self.narrowest = min(self.widest, _NARROWEST)


def _fits(columns: Sequence[_Column], width: int) -> bool:
    return sum(column.narrowest + _GAP for column in columns) - _GAP <= width


def _parts(columns: Sequence[_Column], width: int) -> list[list[_Column]]:
    """Split the columns into tables that fit. Each starts with the first, to name its rows."""
    parts = [[columns[0]]]
    for column in columns[1:]:
        if len(parts[-1]) > 1 and not _fits([*parts[-1], column], width):
            parts.append([columns[0]])
        parts[-1].append(column)
    return parts


def _table(columns: Sequence[_Column], width: int) -> Table:
    widths = [column.widest for column in columns]
    room = width - _GAP * (len(columns) - 1)
    # Take from the widest column that can give, until the table fits.
    limit = max(widths)
    while sum(widths) > room and limit > _NARROWEST:
        limit = min(limit - 1, room)
        widths = [max(min(column.widest, limit), column.narrowest) for column in columns]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for column, cells_wide in zip(columns, widths, strict=True):
        justify: JustifyMethod = "right" if column.is_number else "left"
        table.add_column(Text(column.name), justify=justify, width=cells_wide, overflow="fold")
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(Text, row))
    return table
