"""How a study's plan and results are shown."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from canen_db.base.console import Console
from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.base.wording import counted, in_bytes, in_time, set_name
from canen_db.cli import tables
from canen_db.cli.classification_output import print_classification
from canen_db.cli.evidence_output import print_evidence
from canen_db.jobs.estimate import Plan
from canen_db.present.study import Results

# What stands in a table for a score that there is not.
_GAPS = {
    "empty": "a selection that can have no model",
    "undefined": "too few test words are known",
    "waiting": "not trained",
}
_MOSTLY_MISSING = 50
_NUMBER = pl.col("position").cast(pl.String).str.pad_start(2)


def print_plan(plan: Plan) -> None:
    jobs = plan.jobs
    # One column names each job, so that it is there in every part of a table that is split.
    name = pl.format("{} in {}", _labelled(jobs), "region")
    if jobs["seed"].n_unique() > 1:
        name = pl.format("{}, seed {}", name, "seed")
    sizes = jobs.select(name.alias("job"), "status", "n_tweets", "n_tokens", "seconds", "memory")
    rows = [
        (*row, "" if seconds is None else in_time(seconds), in_bytes(memory) if memory else "")
        for *row, seconds, memory in sizes.rows()
    ]
    title = "The plan, with tokens before the minimum count"
    tables.print_rows([*sizes.columns[:-2], "time", "memory"], rows, title)
    counts = jobs["status"].value_counts(sort=True).rows()
    print(f"{counted(len(jobs), 'job')}: {', '.join(f'{n:,} {status}' for status, n in counts)}.")
    if "shared" in jobs["status"]:
        print("A shared job has the same tweets as an earlier one, and takes its model.")
    if "too close" in jobs["status"]:
        print("A control that is too close is not trained: its filter keeps nearly every token.")
    if "too large" in jobs["status"]:
        Console().warn("A job that is too large needs more than --memory allows, and would fail.")
    if not plan.workers:
        return
    print(
        f"Estimates, from a few seconds of training on this machine:\n"
        f"  Time    {in_time(plan.seconds)} with {counted(plan.workers, 'worker')}, "
        "apart from storing and scoring\n"
        f"  Memory  {in_bytes(plan.memory)} for the models in training\n"
        f"  Disk    {in_bytes(plan.model_disk)} for the models and {in_bytes(plan.spool_disk)} "
        f"for spools, of {in_bytes(plan.free_disk)} free"
    )
    if plan.model_disk + plan.spool_disk > plan.free_disk:
        Console().warn("That is more disk space than there is.")


def print_results(results: Results) -> None:
    label, usual = _labelled(results.models), pl.lit(_usual_profile(results.models))
    models, every_score = (
        frame.with_columns(filter=label, profile=usual)
        for frame in (results.models, results.scores)
    )
    classification = results.classification
    # Selections that differ in their parameters are easier to tell apart by number.
    if (results.models["filter"] != results.models["selection"]).any():
        models, every_score, classification = (
            frame.with_columns(filter=pl.format("{} {}", _NUMBER, "filter"))
            for frame in (models, every_score, classification)
        )
    _print_empty(models)
    # `all` and `unknown` enter no mean, and so have tables of their own.
    apart = pl.when(pl.col("region").is_in([POOLED, UNKNOWN])).then("region").alias("apart")
    for (task, testsets, is_synthetic, _), scores in every_score.group_by(
        "task", "testsets", "is_synthetic", apart, maintain_order=True
    ):
        on = set_name(testsets, is_synthetic)
        measure = "accuracy" if "accuracy" in scores["measure"] else "Spearman"
        if task == "similarity":
            spearman = scores.filter(metric="spearman")
            _print_scores(spearman, "region", f"Word similarity: mean Spearman on {on}")
        elif len(foci := scores["region"].drop_nulls().unique()) == 1:
            metrics = ["avg", "diff", "ratio", "pair_mean", "neighbours", "frequency"]
            own = scores.filter(pl.col("region").is_not_null(), pl.col("metric").is_in(metrics))
            _print_scores(own, "metric", f"Change in {foci[0]}: {measure} on {on}", metrics)
        else:
            metric = "diff" if "diff" in scores["metric"] else "avg"
            title = f"Change with each region as the focus: {measure} of {metric} on {on}"
            _print_scores(scores.filter(metric=metric), "region", title)
    _advise(every_score)
    print_classification(classification)
    print_evidence(results.effects, results.change_evidence, results.summary, results.focus)


def _usual_profile(jobs: pl.DataFrame) -> str:
    return str(jobs["profile"].mode().sort()[0])


def _labelled(jobs: pl.DataFrame) -> pl.Expr:
    """Return each filter's name, with its profile if that is not the usual one."""
    with_profile = pl.format("{} ({})", "filter", "profile")
    return pl.when(profile=_usual_profile(jobs)).then("filter").otherwise(with_profile)


def _print_empty(models: pl.DataFrame) -> None:
    if len(empty := models.filter(status="empty")):
        regions = pl.col("region").unique(maintain_order=True).str.join(", ")
        where = empty.group_by("filter", maintain_order=True).agg(empty_in=regions)
        tables.print_frame(where, "Selections with no model. study_models has the reasons.")


def _print_scores(scores: pl.DataFrame, across: str, title: str, order: Sequence[str] = ()) -> None:
    """Print a row for each selection, and a column for each region or metric."""
    heads = scores[across].unique(maintain_order=True).to_list()
    heads = [head for head in order if head in heads] or heads
    # The mean of one region is that region.
    heads = [head for head in heads if head is not None or len(heads) > 2]
    # A change table's spread would be that of one metric among several.
    more = ["score_sd", "common_score"] if "similarity" in scores["task"] else []
    more = [name for name in more if scores[name].count()] + ["missing_pct", "n_tokens"]
    rows = []
    for _, selection in scores.group_by("position", maintain_order=True):
        by_head = {row[across]: row for row in selection.iter_rows(named=True)}
        cells = [_cell(by_head[head]) for head in heads]
        whole = by_head.get(None) or by_head[heads[0]]
        rest = ["" if whole[name] is None else whole[name] for name in more]
        rows.append([whole["filter"], *cells, *rest])
    names = ["filter", *(head or "mean" for head in heads), *more]
    about = scores.row(0, named=True)
    how = f"{about['engine']} engine, {about['profile']} profile, {about['settings']}"
    how += ", words as typed" * (about["lookup"] == "as typed")
    tables.print_rows(names, rows, f"{title}\n{how}, {counted(about['n_seeds'], 'seed')}")


def _cell(row: dict[str, Any]) -> str | float:
    if row["score"] is None:
        return str(row["status"])
    score = round(float(row["score"]), 3) + 0.0  # Adding zero turns -0.0 into 0.0.
    return f"~{score:.3f}" if row["missing_pct"] > _MOSTLY_MISSING else score


def _advise(scores: pl.DataFrame) -> None:
    console = Console()
    if gaps := [f"'{gap}': {why}" for gap, why in _GAPS.items() if gap in scores["status"]]:
        console.note(f"In place of a score: {'; '.join(gaps)}.")
    if (scores.drop_nulls("score")["missing_pct"] > _MOSTLY_MISSING).any():
        console.warn("A score with ~ rests on less than half of its test set, and may be chance.")
    if scores["position"].n_unique() > 1 and scores["common_score"].count():
        console.note(
            "Each selection is scored on the pairs that it knows. common_score is on those that "
            "all know, and is blank where too few are known. The view size_correlations shows "
            "how far size alone orders the selections."
        )
