"""Scoring every current model on every test set, and saying what could mislead in the result."""

from dataclasses import dataclass

import polars as pl

from canen_db.errors import CanenError, unknown
from canen_db.evaluate import (
    comparability,
    revisions,
    score_change,
    score_discoveries,
    score_similarity,
)
from canen_db.evaluate.evidence import refresh
from canen_db.evaluate.evidence.summary import summarise
from canen_db.evaluate.lookup import lookup_name
from canen_db.evaluate.scope import Scope
from canen_db.notebook import Shown
from canen_db.regions import POOLED, UNKNOWN
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, value
from canen_db.store.sql_files import query
from canen_db.wording import counted, listed

NO_CHANGE_SET = (
    "There is no test set for semantic change. To add one: "
    "canen testset add DB NAME FILE --kind change"
)


@dataclass(frozen=True)
class Evaluation(Shown):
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


def evaluate(db: Database, focus: str | None, as_typed: bool) -> Evaluation:
    revisions.update_imported(db)
    with db.read() as con:
        _check(con, focus)
        left_out = revisions.of_other_revisions(con)
        n_stale = value(con, query("evaluate/n_not_retrained"))
        kinds = column(con, "select kind from testsets")
    if n_stale:
        db.reporter.warn(
            f"Leaving out {counted(n_stale, 'stale model')}, whose tweets or filter may have "
            "changed. `canen train` or `canen run` brings them up to date."
        )
    if left_out:
        db.reporter.warn(
            f"{counted(len(left_out), 'model')} cannot be scored on anything new, since this "
            "version tokenises text differently from the one that trained them. Their scores stay "
            "in the tables until `canen train` or `canen run` has trained them again."
        )
    if "change" not in kinds:
        db.reporter.note(NO_CHANGE_SET)
    score(db, Scope(focus, as_typed, left_out=left_out))
    with db.read() as con:
        is_due = refresh.is_due(con) or score_discoveries.is_due(con, lookup_name(as_typed))
    if is_due:
        with db.reporter.bar("Weighing the evidence"), db.write() as con:
            refresh.refresh(con)
            score_discoveries.score_all(con, as_typed)
    evaluation = _read(db, focus, lookup_name(as_typed))
    change = evaluation.change
    thin = change.filter(pl.col("n_missing") > pl.col("n_words"))["filter"].unique().sort()
    if len(thin):
        db.reporter.warn(
            f"Most words of a change test set are missing from some region under: {listed(thin)}. "
            "Those scores rest on the few in n_words."
        )
    with db.read() as con:
        for obstacle in comparability.obstacles(con, focus):
            db.reporter.warn(obstacle)
    return evaluation


def _read(db: Database, focus: str | None, lookup: str) -> Evaluation:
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
    from canen_db.evaluate.classification import comparison

    return comparison.summarise(con, scores)


def score(db: Database, scope: Scope) -> None:
    """Store the scores that are missing."""
    revisions.update_change_scores(db)
    score_similarity.score_all(db, scope)
    score_change.score_all(db, scope)
    with db.read() as con:
        due = con.sql(query("evaluate/unclassified")).fetchall()
    if due := [one for one in due if scope.covers([one[-1]]) and scope.has(one[0])]:
        from canen_db.evaluate.classification import scoring  # scikit-learn is slow to import.

        scoring.score_all(db, due)


def _check(con: Connection, focus: str | None) -> None:
    regions = column(con, "select distinct region from models where is_current")
    regions += column(con, "select focus from internal.stamped_discoveries where is_current")
    if not regions and value(con, "select count(*) from models"):
        raise CanenError(
            "Every model is stale: the tweets or its filter changed after it was "
            "trained. Run `canen train` again; only changed selections are retrained."
        )
    if not regions and value(con, "select count(*) from internal.discovery_runs"):
        raise CanenError("Every discovery is stale, and there are no models. Run it again.")
    if not regions:
        raise CanenError("There are no models to evaluate. Train some with `canen train`.")
    if focus and focus not in (choices := set(regions) - {POOLED, UNKNOWN}):
        raise unknown("current model of a region named", focus, choices)
    if not value(con, "select count(*) from testsets"):
        raise CanenError("There are no test sets. Add one with `canen testset add` or `fetch`.")
