"""What the report opens with: the verdicts, the evidence in words, and the words that differ."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from canen_db.present import evidence_summary
from canen_db.present.evaluation import compare_classifiers
from canen_db.present.report.exhibits import described
from canen_db.present.report.privacy import Anonymiser
from canen_db.stats.intervals import ALPHA
from canen_db.stats.verdicts import HELPS, HURTS, NO_EVIDENCE
from canen_db.store.database import Connection

_VIEWS = ("filter_effects", "change_evidence", "similarity_by_region", "change_by_filter")
_HOW = ("profile", "engine", "settings", "lookup")
_SCORES = {
    "similarity": "how well the vectors rank pairs of words as the test sets do (Spearman)",
    "change": "how well the vectors tell the changed words from the others",
}


@dataclass(frozen=True)
class Board:
    subject: str
    how: str
    # The rows of filter_effects with each verdict.
    verdicts: dict[str, list[dict[str, Any]]]
    # The regions of each filter that could not be judged in all.
    partial: dict[str, str]
    score: str


@dataclass(frozen=True)
class Discovery:
    about: dict[str, Any]
    # Each has its `tweets`, by group.
    words: list[dict[str, Any]]

    @property
    def clear_first(self) -> list[dict[str, Any]]:
        return sorted(self.words, key=lambda word: not word["is_clear"])

    @property
    def n_clear(self) -> int:
        return sum(bool(word["is_clear"]) for word in self.words)


def evidence(con: Connection, anonymiser: Anonymiser) -> tuple[list[Board], list[str]]:
    """Return the verdicts, and the paragraphs that `evaluate` ends with."""
    views = [anonymiser.renamed(con.sql(f"from {name}").pl()) for name in _VIEWS]
    boards, paragraphs = [], []
    for lookup in sorted({one for view in views for one in view["lookup"]}, reverse=True):
        effects, change, similarity, by_filter = (view.filter(lookup=lookup) for view in views)
        for family in evidence_summary.families(effects):
            if len(rows := evidence_summary.headline_effects(family, None).drop_nulls("verdict")):
                by_verdict = {
                    verdict: rows.filter(verdict=verdict).to_dicts()
                    for verdict in (HELPS, HURTS, NO_EVIDENCE)
                }
                about = rows.row(0, named=True)
                how = described(about, ["regions"] * (about["task"] == "change") + [*_HOW])
                partial, score = evidence_summary.judged_in_part(family), _SCORES[about["task"]]
                boards.append(
                    Board(evidence_summary.subject(rows), how, by_verdict, partial, score)
                )
        said = evidence_summary.summarise(effects, change, None, similarity, by_filter)
        start = "" if lookup == "profile" else "With test words as typed: "
        paragraphs += [start + paragraph for paragraph in said]
    classification = anonymiser.renamed(con.sql("from classification_by_filter").pl())
    return boards, paragraphs + compare_classifiers(con, classification)


def discoveries(words: pl.DataFrame, examples: pl.DataFrame) -> list[Discovery]:
    found = []
    for own in words.partition_by("discovery_id"):
        rows = own.with_columns(is_clear=pl.col("q_value") <= ALPHA).to_dicts()
        for row in rows:
            tweets = examples.filter(discovery_id=row["discovery_id"], rank=row["rank"])
            focus_first = tweets.sort(pl.col("group_name") != row["focus"], maintain_order=True)
            groups = focus_first.partition_by("group_name")
            row["tweets"] = {one["group_name"][0]: one.to_dicts() for one in groups}
        found.append(Discovery(rows[0], rows))
    return found
