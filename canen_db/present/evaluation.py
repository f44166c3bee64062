"""The result of an evaluation."""

from dataclasses import dataclass

import polars as pl

from canen_db.base.displayable import Displayable
from canen_db.evaluate.lookup import lookup_name
from canen_db.present.evidence_summary import summarise
from canen_db.store.database import Connection, Database


@dataclass(frozen=True)
class Evaluation(Displayable):
    # The rows of similarity_by_region, change_by_filter, filter_effects and change_evidence for the
    # look-up and focus asked for.
    similarity: pl.DataFrame
    change: pl.DataFrame
    effects: pl.DataFrame
    change_evidence: pl.DataFrame
    # The rows of change_scores that are discoveries'.
    discovery_scores: pl.DataFrame
    # The rows of classification_by_filter.
    classification: pl.DataFrame
    summary: str
    focus: str | None


def read(db: Database, focus: str | None, as_typed: bool, group_by: str | None) -> Evaluation:
    lookup = lookup_name(as_typed)
    with db.read() as con:
        similarity, change, effects, evidence = (
            con.sql(f"from {view} where lookup = ?", params=[lookup]).pl()
            for view in (
                "similarity_by_region",
                "change_by_filter",
                "filter_effects",
                "change_evidence",
            )
        )
        found = "from change_scores where lookup = ? and is_current and metric = 'discovery'"
        discoveries = con.sql(found, params=[lookup]).pl()
        classification = con.sql("from classification_by_filter").pl()
        on_labels = compare_classifiers(con, classification)
    if focus:
        discoveries = discoveries.filter(focus=focus)
        change, evidence = change.filter(focus=focus), evidence.filter(focus=focus)
        effects = effects.filter((pl.col("task") != "change") | (pl.col("regions") == focus))
    summary = "\n".join(summarise(effects, evidence, focus, similarity, change) + on_labels)
    tables = (similarity, change, effects, evidence, discoveries, classification)
    return Evaluation(*tables, summary, focus)


def compare_classifiers(con: Connection, scores: pl.DataFrame) -> list[str]:
    if scores.is_empty():
        return []
    from canen_db.present import classification_summary

    return classification_summary.summarise(con, scores)
