"""How effects, verdicts and the summary are shown."""

import polars as pl

from canen_db.cli import tables
from canen_db.present import evidence_summary
from canen_db.stats.verdicts import NO_EVIDENCE


def print_evidence(
    effects: pl.DataFrame, change: pl.DataFrame, in_words: str, focus: str | None
) -> None:
    _print_change(evidence_summary.headline_change(change).drop_nulls("score"))
    for family in evidence_summary.families(effects):
        _print_effects(evidence_summary.headline_effects(family, focus))
    if in_words:
        print("What the evidence shows")
        for paragraph in in_words.split("\n"):
            tables.print_paragraph(paragraph, "- ")


def _print_change(rows: pl.DataFrame) -> None:
    if len(rows):
        shown = rows.select(
            *("filter", "focus", "score", "low", "high", "p_value", "auc", "frequency_baseline"),
            *(
                "n_words",
                "metric",
                "measure",
                "controls",
                "testset",
                "profile",
                "engine",
                "settings",
            ),
        )
        title = "Semantic change against chance, from distances averaged over seeds"
        tables.print_rows(shown.columns, shown.rows(), title, fold=True)


def _print_effects(rows: pl.DataFrame) -> None:
    """The summary gives the reasons of the filters that have no effect to show."""
    if (rows := rows.drop_nulls("effect")).is_empty():
        return
    shown = rows.select(
        *("filter", "effect", "low", "high", "verdict"),
        pl.when(verdict=NO_EVIDENCE).then("detectable"),
        *("n_items", "missing_pct", "control_missing_pct", "n_seeds", "regions", "testsets"),
        *("measure", "profile", "engine", "settings"),
    )
    shown = tables.filled(shown)
    cells = [["" if cell is None else _rounded(cell) for cell in row] for row in shown.rows()]
    title = f"Filters against random samples of their size: {evidence_summary.subject(rows)}"
    tables.print_rows(shown.columns, cells, title, fold=True)


def _rounded(cell: object) -> object:
    return round(cell, 3) + 0.0 if isinstance(cell, float) else cell
