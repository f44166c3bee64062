"""An exhibit's rows as a table: for the page, as CSV and as LaTeX."""

import re
from dataclasses import dataclass

import polars as pl

from canen_db.files import spreadsheets
from canen_db.present import formatting

# Past this many rows, a table in LaTeX runs over pages.
_ROWS_A_PAGE = 40
# Past this many letters, its cells wrap.
_WIDEST = 40
# What tells apart two rows of one name, and so comes straight after it.
_WAYS = ("study", "profile", "engine", "settings", "lookup")
_IN_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    # After the end of a row, these two would be taken as part of it.
    **{"[": "{[}", "*": "{*}", "`": r"\textasciigrave{}", "\n": " "},
}


@dataclass(frozen=True)
class Column:
    name: str
    is_number: bool
    values: list[object]
    cells: list[str]


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    # The labels that have one value in every row, which go beneath.
    shared: str

    @classmethod
    def of(cls, rows: pl.DataFrame, most_rows: int | None = None) -> "Table":
        """Columns with no value are left out."""
        columns: list[Column] = []
        shared = []
        first, *rest = rows.columns
        for series in _flat(rows.select(first, *sorted(rest, key=lambda one: one not in _WAYS))):
            values, is_number = series.to_list()[:most_rows], series.dtype.is_numeric()
            spelled = formatting.spelled(series.name, values)
            if columns and not is_number and series.n_unique() == 1 < len(rows):
                shared += [f"{series.name}: {spelled[0]}"] * bool(spelled[0])
            elif series.count():
                columns.append(Column(series.name, is_number, values, spelled))
        return cls(columns, "; ".join(shared))


def _flat(rows: pl.DataFrame) -> pl.DataFrame:
    lists = pl.selectors.list()
    return rows.with_columns(lists.list.eval(pl.element().cast(pl.String)).list.join(", "))


def as_csv(rows: pl.DataFrame) -> bytes:
    """Every column, with every digit. The byte-order mark tells a spreadsheet that it is UTF-8."""
    guarded = spreadsheets.guarded(pl.col(pl.String))
    return _flat(rows).with_columns(guarded).write_csv().encode("utf-8-sig")


def as_latex(title: str, rows: pl.DataFrame) -> bytes:
    table = Table.of(rows)
    is_long = len(rows) > _ROWS_A_PAGE
    kind = "longtable" if is_long else "tabular"
    places = "".join(
        "r" if one.is_number else "p{6cm}" if max(map(len, one.cells)) > _WIDEST else "l"
        for one in table.columns
    )
    body = zip(
        *([_cell(cell, one.is_number) for cell in one.cells] for one in table.columns), strict=True
    )
    lines = [
        f"% {title}. Needs booktabs{' and longtable' * is_long}, and T1 fonts or LuaLaTeX.",
        f"\\begin{{{kind}}}{{{places}}}",
        r"\toprule",
        " & ".join(_cell(one.name) for one in table.columns) + r" \\",
        r"\midrule" + r"\endhead" * is_long,
        *(" & ".join(row) + r" \\" for row in body),
        r"\bottomrule",
        f"\\end{{{kind}}}",
    ]
    if table.shared:
        lines += ["", rf"{{\footnotesize In every row: {_cell(table.shared)}}}"]
    return "\n".join([*lines, ""]).encode()


def _cell(text: str, is_number: bool = False) -> str:
    if is_number:
        return re.sub("^-", "$-$", text)
    return text.translate(str.maketrans(_IN_LATEX)).replace("--", "-{}-")
