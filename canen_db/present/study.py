"""The results of a study."""

from dataclasses import dataclass

import polars as pl

from canen_db.base.displayable import Displayable
from canen_db.base.errors import CanenError
from canen_db.evaluate import papers
from canen_db.present.evaluation import compare_classifiers
from canen_db.present.evidence_summary import summarise
from canen_db.store.database import Database
from canen_db.store.rows import records

_VIEWS = (
    "study_models",
    "study_scores",
    "study_effects",
    "study_change_evidence",
    "study_classification",
)


@dataclass(frozen=True)
class Results(Displayable):
    # The study's rows of each of _VIEWS.
    models: pl.DataFrame
    scores: pl.DataFrame
    effects: pl.DataFrame
    change_evidence: pl.DataFrame
    classification: pl.DataFrame
    summary: str
    focus: str | None


class Unfinished(CanenError):
    """A study ran to its end, but some of its models are missing. `results` has the rest."""

    results: Results


def read(db: Database, study_id: int, failure: str | None) -> Results:
    """Return a study's results. `failure` says which of its models failed, if any did."""
    with db.read() as con:
        (study,) = records(con, "from internal.studies where study_id = ?", [study_id])
        own = "study = ? and engine = ? and settings = ?"
        labels = [study["study"], study["engine"], study["settings"]]
        models, scores, effects, change, classification = (
            con.sql(f"from {view} where {own}", params=labels).pl() for view in _VIEWS
        )
        on_labels = compare_classifiers(con, classification)
        departures = papers.departures(con, study_id)
    said = summarise(effects, change, study["focus"], scores.drop_nulls("score"))
    summary = "\n".join(said + on_labels + departures)
    results = Results(models, scores, effects, change, classification, summary, study["focus"])
    if failure or "waiting" in models["status"] or "waiting" in scores["status"]:
        error = Unfinished(
            failure
            or "The tweets, a filter or a test set changed while the study ran. Run it again: "
            "only what changed is trained."
        )
        error.results = results
        raise error
    return results
