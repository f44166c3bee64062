"""Reading the report's queries, and laying their rows out in figures and panels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import polars as pl

from canen_db.present import formatting
from canen_db.present.report import charts
from canen_db.present.report.contents import Entry, Plot
from canen_db.present.report.privacy import Anonymiser
from canen_db.store.database import Connection
from canen_db.store.sql_files import query

# What is past these is in the exhibit's table alone, and the figure says so.
MOST_FIGURES, MOST_PANELS, MOST_LINES = 8, 12, 60
_LINES_A_PANEL = 20
# What goes without saying under a figure.
_USUAL = {("lookup", "profile"), ("is_synthetic", False)}


@dataclass(frozen=True)
class Figure:
    # What its rows have in common, and what it leaves out.
    caption: str
    panels: list[charts.Spec]


@dataclass(frozen=True)
class Exhibit:
    entry: Entry
    title: str
    note: str
    sql: str
    rows: pl.DataFrame
    figures: list[Figure]


def read(con: Connection, entry: Entry, anonymiser: Anonymiser) -> Exhibit:
    """A query's opening comment is its title and its note."""
    lines = query(f"present/exhibits/{entry.name}").splitlines()
    title, *note = (line[2:].strip() for line in takewhile(lambda one: one[:2] == "--", lines))
    sql = "\n".join(lines[1 + len(note) :])
    rows = anonymiser.applied(entry.name, con.sql(sql).pl())
    figures = list(_figures(rows, entry.plot)) if entry.plot and len(rows) else []
    return Exhibit(entry, title, " ".join(note).strip().replace("`", ""), sql, rows, figures)


def described(row: dict[str, object], names: Sequence[str]) -> str:
    """Say what the rows of one figure or comparison have in common."""
    return "; ".join(
        "synthetic" if name == "is_synthetic" else f"{name}: {row[name]}"
        for name in names
        if row[name] is not None and (name, row[name]) not in _USUAL
    )


def _figures(rows: pl.DataFrame, plot: Plot) -> Iterator[Figure]:
    drawn = rows.filter(plot.where)
    # A control character is not allowed in SVG.
    drawn = drawn.with_columns(
        pl.Series(name, formatting.spelled(name, drawn[name].to_list())).set(
            drawn[name].is_null(), None
        )
        for name in drawn.select(pl.col(pl.String)).columns
        if len(drawn)
    )
    groups = drawn.partition_by(*plot.apart) if plot.apart else [drawn] * bool(len(drawn))
    largest = sorted(groups, key=len, reverse=True)[:MOST_FIGURES]
    for own in largest:
        left_out = ["other settings"] * (len(groups) > MOST_FIGURES)
        if plot.by_region and own["region"].n_unique() > len(charts.COLOURS):
            size = "n_tweets" if "n_tweets" in own.columns else pl.len()
            own, left_out = (
                _top(own, "region", size, len(charts.COLOURS)),
                [*left_out, "other regions"],
            )
        if plot.label:
            own = _labelled(own, plot)
            if own["label"].n_unique() > MOST_LINES:
                kept = own["label"].unique(maintain_order=True).head(MOST_LINES).implode()
                own, left_out = own.filter(pl.col("label").is_in(kept)), [*left_out, "lower rows"]
        parts = own.partition_by(plot.panels[0]) if plot.panels else [own]
        left_out += ["further panels"] * (len(parts) > MOST_PANELS)
        panels = [
            plot.draw(piece, own) | _heading(part, plot)
            for part in parts[:MOST_PANELS]
            for piece in (_halves(part) if plot.label else [part])
        ]
        remarks = [f"Only the table has the {' and '.join(left_out)}"] * bool(left_out)
        # Each focus has controls of its own, so those are named only in a label.
        usual = {name: _usual(own, name) for name in plot.label[1:] if name != "controls"}
        about = described(own.row(0, named=True) | usual, [*plot.apart, *usual])
        has_others = any(own[name].n_unique() > 1 for name in usual)
        caption = filter(None, [about + ", unless a label says otherwise" * has_others, *remarks])
        yield Figure(". ".join(caption), panels)


def _top(rows: pl.DataFrame, name: str, size: str | pl.Expr, n: int) -> pl.DataFrame:
    total = pl.col(size).sum() if isinstance(size, str) else size
    sizes = rows.group_by(name).agg(size=total).sort(["size", name], descending=[True, False])
    return rows.join(sizes.head(n), on=name, how="semi", maintain_order="left")


def _labelled(rows: pl.DataFrame, plot: Plot) -> pl.DataFrame:
    """Name each row by its first column, and by the others where they are not the usual."""
    first, *others = plot.label
    unusual = [
        pl.when(pl.col(name).n_unique().over(first, "focus", "profile") > 1).then(
            pl.format("against {}", name)
        )
        if name == "controls"
        else pl.when(pl.col(name) != _usual(rows, name)).then(name)
        for name in others
    ]
    more = pl.concat_str(pl.lit(None, pl.String), *unusual, separator=", ", ignore_nulls=True)
    label = pl.when(more == "").then(first).otherwise(pl.format("{} ({})", first, more))
    rank = pl.col(str(plot.rank)).mean().over("label")
    return rows.with_columns(label=label).sort(
        [rank, "label"], descending=[True, False], maintain_order=True
    )


def _halves(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """Cut a tall panel in two, which then stand side by side."""
    labels = rows["label"].unique(maintain_order=True)
    if len(labels) <= _LINES_A_PANEL:
        return [rows]
    is_upper = pl.col("label").is_in(labels.head(-(len(labels) // 2)).implode())
    return [rows.filter(is_upper), rows.remove(is_upper)]


def _usual(rows: pl.DataFrame, name: str) -> object:
    return rows[name].mode().sort()[0]


def _heading(rows: pl.DataFrame, plot: Plot) -> charts.Spec:
    return {"title": plot.panels[1].format(rows[plot.panels[0]][0])} if plot.panels else {}
