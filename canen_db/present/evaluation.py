"""Reads and describes the result of `evaluate`."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from canen_db.base.displayable import Displayable
from canen_db.base.option_names import for_python
from canen_db.evaluate.lookup import lookup_name
from canen_db.present import classification, discovery, evidence, labels
from canen_db.present.blocks import Block, Caveat, Table
from canen_db.store.database import Database

_SIMILARITY_COLUMNS = (
    *("filter", "group_name", "spearman", "spearman_sd", "pearson", "oov_pct", "common_spearman"),
    *("common_sd", "n_common", "n_tokens", "n_seeds", "testsets"),
)
_CHANGE_COLUMNS = (
    *("filter", "focus", "avg", "diff", "ratio", "pair_mean", "best_split_tuned", "best_split_cv"),
    *("neighbours", "frequency", "rarity", "n_words", "n_missing", "n_seeds", "measure"),
    *("controls", "testset"),
)


@dataclass(frozen=True)
class Evaluation(Displayable):
    """Each frame has a view's rows for the look-up, focus and grouping that were evaluated."""

    similarity: pl.DataFrame  # similarity_by_region
    change: pl.DataFrame  # change_by_filter
    effects: pl.DataFrame  # filter_effects
    change_evidence: pl.DataFrame  # change_evidence
    discovery_scores: pl.DataFrame  # the discoveries' rows of change_scores
    classification: pl.DataFrame  # classification_by_filter
    summary: str
    focus: str | None


def read(db: Database, focus: str | None, as_typed: bool, group_by: str | None) -> Evaluation:
    with db.read() as con:

        def rows(relation: str) -> pl.DataFrame:
            frame: pl.DataFrame = con.sql(f"from {relation}").pl()
            wanted = {"lookup": lookup_name(as_typed), "focus": focus, "group_by": group_by}
            for column, value in wanted.items():
                if value and column in frame.columns:
                    frame = frame.filter(pl.col(column) == value)
            return frame

        similarity, change = rows("similarity_by_region"), rows("change_by_filter")
        effects, change_evidence = rows("filter_effects"), rows("change_evidence")
        discovery_scores = rows("change_scores where is_current and metric = 'discovery'")
        accuracies = rows("classification_by_filter")
        on_classification = classification.summarise(con, accuracies)
    if focus:
        effects = effects.filter((pl.col("task") != "change") | (pl.col("regions") == focus))
    paragraphs = evidence.summarise(effects, change_evidence, focus, similarity, change)
    summary = for_python("\n".join(paragraphs + on_classification))
    return Evaluation(
        similarity, change, effects, change_evidence, discovery_scores, accuracies, summary, focus
    )


def describe(result: Evaluation) -> Iterator[Block]:
    yield from evidence.describe(result.summary, result.effects, result.focus)
    yield from _tables(result.similarity, _SIMILARITY_COLUMNS, "Word similarity")
    if result.similarity["filter"].n_unique() > 1:
        yield Caveat(
            "spearman is computed on the pairs that each model knows. Filters are ranked by "
            "common_spearman, which uses only the pairs that all the models know. The view "
            "similarity_by_tier compares the models that know too few of those pairs."
        )
    yield from _tables(result.change, _CHANGE_COLUMNS, "Semantic change")
    if result.change["best_split_tuned"].count():
        yield Caveat(
            "best_split_tuned is optimistic, because its threshold is tuned on the test words. "
            "best_split_cv is cross-validated."
        )
    yield from evidence.change_tables(result.change_evidence)
    yield from discovery.score_tables(result.discovery_scores)
    yield from classification.tables(result.classification)


def _tables(scores: pl.DataFrame, columns: tuple[str, ...], title: str) -> Iterator[Table]:
    columns += ("is_synthetic", *labels.RECIPE_COLUMNS, "lookup")
    if scores["n_seeds"].max() == 1:
        columns = tuple(name for name in columns if name != "n_seeds")
        title += ", from one seed"
    for rows in scores.partition_by("group_by"):
        yield labels.score_table(rows, columns, title, n_keys=2)
