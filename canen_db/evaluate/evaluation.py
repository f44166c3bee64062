"""Scoring every current model on every test set, and saying what could mislead in the result."""

from canen_db.base.errors import CanenError, unknown
from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.base.wording import counted, listed
from canen_db.evaluate import (
    comparability,
    revisions,
    score_change,
    score_discoveries,
    score_similarity,
)
from canen_db.evaluate.evidence import refresh
from canen_db.evaluate.lookup import lookup_name
from canen_db.evaluate.scope import ScoringRequest
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, value
from canen_db.store.sql_files import query

NO_CHANGE_SET = (
    "There is no test set for semantic change. To add one: "
    "canen testset add DB NAME FILE --kind change"
)


def evaluate(db: Database, focus: str | None, as_typed: bool, group_by: str | None = None) -> None:
    """Store the missing scores of the models of one grouping, or of all, and the evidence."""
    revisions.update_imported(db)
    with db.read() as con:
        _check(con, focus)
        left_out = revisions.of_other_revisions(con)
        n_stale = value(con, query("evaluate/n_not_retrained"))
        kinds = column(con, "select kind from testsets")
    if n_stale:
        db.console.warn(
            f"Leaving out {counted(n_stale, 'stale model')}, whose tweets or filter may have "
            "changed. `canen train` or `canen run` brings them up to date."
        )
    if left_out:
        db.console.warn(
            f"{counted(len(left_out), 'model')} cannot be scored on anything new, since this "
            "version tokenises text differently from the one that trained them. Their scores stay "
            "in the tables until `canen train` or `canen run` has trained them again."
        )
    if "change" not in kinds:
        db.console.note(NO_CHANGE_SET)
    score(db, ScoringRequest(focus, as_typed, left_out=left_out))
    with db.read() as con:
        is_due = refresh.is_due(con) or score_discoveries.is_due(con, lookup_name(as_typed))
    if is_due:
        with db.console.bar("Weighing the evidence"), db.write() as con:
            refresh.refresh(con)
            score_discoveries.score_all(con, as_typed)
    with db.read() as con:
        thin = "select distinct filter from change_by_filter where n_missing > n_words "
        thin += "and lookup = ? and focus = coalesce(?, focus) order by filter"
        if filters := column(con, thin, [lookup_name(as_typed), focus]):
            db.console.warn(
                "Most words of a change test set are missing from some region under: "
                f"{listed(filters)}. Those scores rest on the few in n_words."
            )
        for obstacle in comparability.obstacles(con, focus):
            db.console.warn(obstacle)


def score(db: Database, scope: ScoringRequest) -> None:
    """Store the scores that are missing."""
    revisions.update_change_scores(db)
    score_similarity.score_all(db, scope)
    score_change.score_all(db, scope)
    with db.read() as con:
        due = con.sql(query("evaluate/unclassified")).fetchall()
    if due := [one for one in due if scope.covers([one[-1]]) and scope.has(one[0])]:
        from canen_db.evaluate.classification import scoring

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
