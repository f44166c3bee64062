"""Summarises scores in words: what they support, and what more would be needed."""

from collections.abc import Iterator

import polars as pl

from canen_db.base.regions import POOLED
from canen_db.base.wording import counted, listed, testset_label
from canen_db.models.vectors import IMPORTED
from canen_db.present import labels, verdicts
from canen_db.present.blocks import Block, Heading, Paragraph
from canen_db.present.formatting import format_range
from canen_db.stats.intervals import ALPHA
from canen_db.stats.multiple_testing import holm

# Models of fewer tokens are poor. benchmarks/README.md shows how scores grow with size.
_MIN_TOKENS = 1_000_000


def describe(summary: str, effects: pl.DataFrame, focus: str | None) -> Iterator[Block]:
    """Yield the answer that an evaluation or a study opens with."""
    if summary:
        yield Heading("What the evidence shows")
        yield from map(Paragraph, summary.split("\n"))
    yield from verdicts.tables(effects, focus)


def change_tables(change_evidence: pl.DataFrame) -> Iterator[Block]:
    columns = [
        *("filter", "focus", "score", "low", "high", "p_value", "auc", "frequency_baseline"),
        *("n_words", "metric", "measure", "controls", "testset", *labels.RECIPE_COLUMNS),
    ]
    title = "Semantic change against chance, from distances averaged over seeds"
    for rows in _main_metric(change_evidence).drop_nulls("score").partition_by("group_by"):
        yield labels.score_table(rows, columns, title, n_keys=2)


def summarise(
    effects: pl.DataFrame,
    change_evidence: pl.DataFrame,
    focus: str | None,
    scores: pl.DataFrame,
    *more_scores: pl.DataFrame,
) -> list[str]:
    """Return a paragraph for each task, given rows of filter_effects and of change_evidence.

    `scores` and `more_scores` together list every selection that was scored, with or without
    controls. The models' sizes are taken from `scores`.
    """
    scores = scores.remove(engine=IMPORTED)
    keys = ["filter", "cohort_id", "profile"]
    columns = [*keys, "engine", "settings", "group_by"]
    scored = pl.concat(rows.select(*columns, "can_have_control") for rows in (scores, *more_scores))
    selections = pl.concat([scored.select(columns), effects.select(columns)])
    paragraphs = [
        " ".join(verdicts.sentences(judged, labels.qualifier(judged.rows, selections)))
        for judged in verdicts.partition(effects, focus)
    ]
    without_controls = scored.filter("can_have_control").join(effects, on=keys, how="anti").unique()
    order = [*labels.RECIPE_COLUMNS, "group_by", "filter"]
    paragraphs += [
        "No random sample of the same size was scored for "
        f"{listed(rows['filter'], verdicts.MAX_NAMES)}{labels.qualifier(rows, selections)}. "
        "Larger selections usually score higher, and scores vary with the seed, so a difference "
        f"in scores is not evidence that a filter is better. To get a verdict, {verdicts.REMEDY}."
        for rows in without_controls.sort(order).partition_by("cohort_id", "profile")
    ]
    tested = _main_metric(change_evidence).drop_nulls("p_value")
    paragraphs += [
        " ".join(_change(rows, labels.qualifier(rows, selections, ["engine", "settings"])))
        for rows in tested.partition_by("testset", "cohort_id")
    ]
    return [*paragraphs, *_small_models(scores)]


def _main_metric(change_evidence: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of the metric diff, or of avg where only two groups are compared."""
    comparison = ("filter", "model_ids", "focus", "testset", "cohort_id")
    has_diff = (pl.col("metric") == "diff").any().over(comparison)
    metric = pl.when(has_diff).then(pl.lit("diff")).otherwise(pl.lit("avg"))
    return change_evidence.filter(metric=metric)


def _change(rows: pl.DataFrame, qualifier: str) -> Iterator[str]:
    # Two groups give the same ranking whichever is the focus, so they count as one test.
    focus = pl.when(metric="diff").then("focus")
    rows = rows.filter(pl.struct("filter", "profile", focus).is_first_distinct())
    testset = testset_label(rows["testset"][0], rows["is_synthetic"][0])
    metrics = " or ".join(rows["metric"].unique().sort())
    significant = rows.filter(holm(rows["p_value"].to_numpy()) <= ALPHA)
    if rows["focus"].n_unique() > 1:
        tests = f"{len(rows):,} combinations of a selection and a focus"
    else:
        has_repeats = rows.select("filter", "profile").is_duplicated().any()
        noun = "comparison" if has_repeats else "selection"
        tests = f"{counted(len(rows), noun)}, with {rows['focus'][0]} as the focus"
    yield (
        f"On {testset}{qualifier}, the metric {metrics} ranks the test words better than chance "
        f"in {len(significant)} of {tests} (Holm-adjusted p <= {ALPHA})."
    )
    if n_matched := len(significant.filter(pl.col("frequency_baseline") >= pl.col("low"))):
        yield (
            f"In {n_matched} of the significant cases, word frequency alone scores within or above "
            "the 95% interval, so the vectors may add nothing."
        )
    elif len(significant):
        yield "In every significant case, word frequency alone scores below the 95% interval."
    margins = format_range((rows["high"] - rows["low"]) / 2, 2)
    yield (
        f"With {format_range(rows['n_words'], 0)} test words, a score's margin of error is about "
        f"{margins}; halving the margin takes four times as many words."
    )


def _small_models(scores: pl.DataFrame) -> Iterator[str]:
    sizes = scores.remove("is_synthetic")["n_tokens"].drop_nulls()
    if len(sizes) and max(sizes) < _MIN_TOKENS:
        regions = set(scores["region"].drop_nulls())
        can_pool = len(regions) > 1 and POOLED not in regions
        yield (
            f"The largest model was trained on {counted(round(max(sizes)), 'token')}. With under "
            "about a million tokens, vectors are poor and their scores say little. Add tweets"
            f"{', or pool the regions with --region all' if can_pool else ''}."
        )
