"""Tables for people to read. No value is ever cut short."""

import textwrap
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from canen_db.reporter import printable

if TYPE_CHECKING:
    import polars as pl

Row = Sequence[object]

_GAP = 2
# A column of text is wrapped no narrower than this.
_NARROWEST = 24


def print_frame(frame: "pl.DataFrame", title: str | None = None) -> None:
    print_rows(frame.columns, frame.rows(), title)


def print_rows(
    names: Sequence[str], rows: Sequence[Row], title: str | None = None, fold: bool = False
) -> None:
    """Print a table. Columns with one value in every row go beneath it if `fold` is set, or if
    the terminal is too narrow; where that is not enough, each row is printed down the screen."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console = Console(highlight=False, width=1_000_000)
    columns = [_Column(name, [row[i] for row in rows]) for i, name in enumerate(names)]

    def fits(shown: Sequence[_Column]) -> bool:
        return sum(column.narrowest + _GAP for column in shown) - _GAP <= console.width

    constant = [column for column in columns if len(rows) > 1 and len(set(column.cells)) == 1]
    if fold:
        constant = [column for column in columns[2:] if column.is_constant_label]
    elif fits(columns) or len(constant) == len(columns):
        constant = []
    shown = [column for column in columns if column not in constant]
    if title:
        console.print(Text(printable(title), style="bold"), soft_wrap=True)
    with console.capture() as captured:
        console.print(_across(shown, console.width) if fits(shown) or not rows else _down(shown))
    for line in captured.get().splitlines():
        print(line.rstrip())
    if constant:
        shared = "; ".join(f"{column.name}: {column.cells[0]}" for column in constant)
        print(
            textwrap.fill(
                f"In every row: {shared}", min(console.width, 100), subsequent_indent="  "
            )
        )
    if title:
        print()


class _Column:
    def __init__(self, name: str, values: list[object]) -> None:
        self.name = printable(name)
        self.is_number = any(type(value) in (int, float, Decimal) for value in values)
        # Years and ids read badly with commas.
        is_large = any(isinstance(value, int) and abs(value) >= 10_000 for value in values)
        with_commas = is_large and not name.lower().endswith(("id", "key", "seed"))
        self.cells = [_spell(value, with_commas) for value in values]
        self.is_constant_label = not self.is_number and len(set(self.cells)) == 1
        self.widest = max(map(cell_len, [self.name, *self.cells]))
        self.narrowest = self.widest if self.is_number else min(self.widest, _NARROWEST)


def _spell(value: object, with_commas: bool) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.001 else f"{value:,.3f}"
    if isinstance(value, int) and with_commas:
        return f"{value:,}"
    return printable(str(value)).replace("\n", "\\n")


def _across(columns: Sequence[_Column], width: int) -> Table:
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
    for cells in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(Text, cells))
    return table


def _down(columns: Sequence[_Column]) -> Table:
    table = Table.grid(padding=(0, _GAP))
    table.add_column(style="bold", overflow="fold")
    table.add_column(overflow="fold")
    for cells in zip(*(column.cells for column in columns), strict=True):
        for column, cell in zip(columns, cells, strict=True):
            table.add_row(Text(column.name), Text(cell))
        table.add_row()
    return table
