"""Scoring the current models on every test set, with warnings about what could mislead."""

from canen_db.base.errors import CanenError, unknown
from canen_db.base.regions import BY_REGION
from canen_db.base.wording import counted, listed
from canen_db.evaluate import comparability, revisions
from canen_db.evaluate.evidence import refresh
from canen_db.evaluate.lookup import lookup_name
from canen_db.evaluate.tasks import discoveries, loop
from canen_db.evaluate.tasks.change import ChangeTask
from canen_db.evaluate.tasks.classification import ClassificationTask
from canen_db.evaluate.tasks.request import ScoringRequest
from canen_db.evaluate.tasks.similarity import SimilarityTask
from canen_db.evaluate.tasks.word_forms import WordFormTask
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, records, value
from canen_db.store.sql_files import query

# The tasks that score models, in the order in which they run.
TASKS = (SimilarityTask, WordFormTask, ChangeTask, ClassificationTask)

NO_CHANGE_SET = (
    "There is no test set for semantic change. To add one: "
    "`canen testset add DB NAME FILE --kind change`"
)


def evaluate(db: Database, focus: str | None, as_typed: bool, group_by: str | None = None) -> None:
    """Store the missing scores of one grouping's models, or of all, and update the evidence."""
    revisions.update_imported(db)
    with db.read() as con:
        _check(con, focus, group_by)
        model_ids, n_unscorable = revisions.scorable_models(con, group_by)
        n_stale = value(con, query("evaluate/n_not_retrained"))
        kinds = column(con, "select kind from internal.testsets")
    if n_stale:
        db.console.warn(
            f"Leaving out {counted(n_stale, 'stale model')}, whose tweets or filter may have "
            "changed. `canen train` or `canen run` brings them up to date."
        )
    if n_unscorable:
        db.console.warn(
            f"{counted(n_unscorable, 'model')} cannot be scored on anything new, because the "
            "version that trained them tokenised text differently. Their scores stay in the "
            "tables until `canen train` or `canen run` has trained them again."
        )
    if "change" not in kinds:
        db.console.note(NO_CHANGE_SET)
    score(db, ScoringRequest(focus, as_typed, model_ids))
    with db.read() as con:
        is_due = refresh.is_due(con) or discoveries.DiscoveryTask(con, as_typed, group_by).pending
    if is_due:
        with db.console.bar("Computing verdicts"), db.write() as con:
            refresh.refresh(con)
            discoveries.score_all(con, as_typed, group_by)
    with db.read() as con:
        parameters = [lookup_name(as_typed), focus, group_by]
        if filters := column(con, query("evaluate/filters_missing_words"), parameters):
            db.console.warn(
                "Most words of a change test set are missing from at least one model of: "
                f"{listed(filters)}. Those scores use only the remaining words, counted in n_words."
            )
        for obstacle in comparability.obstacles(con, focus, group_by):
            db.console.warn(obstacle)


def score(db: Database, request: ScoringRequest) -> None:
    """Store the scores that are missing."""
    revisions.update_change_scores(db)
    with db.read() as con:
        tasks = [task_class(con, request) for task_class in TASKS]
    for task in tasks:
        loop.run(db, task)


def _check(con: Connection, focus: str | None, group_by: str | None) -> None:
    groups = records(con, query("evaluate/current_groups"))
    if not groups and value(con, "select count(*) from models"):
        raise CanenError(
            "Every model is stale: the tweets or its filter changed after it was "
            "trained. Run `canen train` again; only changed selections are retrained."
        )
    if not groups and value(con, "select count(*) from internal.discovery_runs"):
        raise CanenError("Every discovery is stale, and there are no models. Run it again.")
    if not groups:
        raise CanenError("There are no models to evaluate. Train some with `canen train`.")
    groupings = {group["group_by"] for group in groups}
    if group_by is not None:
        if group_by not in groupings:
            raise unknown("current model grouped by", group_by, groupings)
        groupings = {group_by}
    foci = {g["group_name"] for g in groups if g["is_compared"] and g["group_by"] in groupings}
    if focus and focus not in foci:
        noun = "region" if groupings == {BY_REGION} else "group"
        raise unknown(f"current model of a {noun} named", focus, foci)
    if not value(con, "select count(*) from internal.testsets"):
        raise CanenError(
            "There are no test sets. Add one with `canen testset add` or `canen testset fetch`."
        )
