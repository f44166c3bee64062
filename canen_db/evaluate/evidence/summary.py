"""The tables of evidence in plain words: what they support, and what more would be needed."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from canen_db.errors import counted, listed
from canen_db.evaluate.evidence.findings import ONE_SEED
from canen_db.evaluate.evidence.verdicts import HELPS, HURTS, NO_EVIDENCE, holm
from canen_db.evaluate.statistics import ALPHA

_HOW = ("profile", "engine", "settings")
_MOST_NAMED = 6
_TO_JUDGE = "--seeds 3 --controls"


def summarise(
    effects: pl.DataFrame, change: pl.DataFrame, filters: Iterable[str], focus: str | None
) -> str:
    """Return a paragraph for each task, given rows of filter_effects and of change_evidence.

    `filters` are all that were scored, with controls or not.
    """
    paragraphs = []
    for rows in families(effects):
        paragraphs.append(" ".join(_of_effects(rows, focus, _how(rows, effects))))
    if unmatched := sorted(set(filters) - {"all_tweets", *effects["filter"]}):
        paragraphs.append(
            f"No random sample of the same size was scored for {listed(unmatched, _MOST_NAMED)}. "
            "A larger selection usually scores higher and seeds alone move a score, so a gap is "
            f"not evidence that a filter is better. For a verdict, train with {_TO_JUDGE}."
        )
    ranked = headline_change(change).drop_nulls("p_value")
    for rows in ranked.partition_by("testset", "engine", "settings"):
        paragraphs.append(" ".join(_of_change(rows, _how(rows, ranked, _HOW[1:]))))
    return "\n".join(paragraphs)


def families(effects: pl.DataFrame) -> list[pl.DataFrame]:
    """Split effects into those that were judged together."""
    testset = pl.when(task="change").then("testsets")
    return effects.with_columns(testset=testset).partition_by(
        "task", "is_synthetic", "testset", *_HOW
    )


def headline_effects(family: pl.DataFrame, focus: str | None) -> pl.DataFrame:
    """Return a family's overall rows, or for change those of the focus that was asked for."""
    region = focus if family["task"][0] == "change" else None
    return family.filter(pl.col("region").eq_missing(region))


def headline_change(change: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of diff, or of avg where there is one control region."""
    comparison = ("filter", "focus", "controls", "testset", *_HOW)
    has_diff = (pl.col("metric") == "diff").any().over(comparison)
    return change.filter(metric=pl.when(has_diff).then(pl.lit("diff")).otherwise(pl.lit("avg")))


def subject(family: pl.DataFrame) -> str:
    about = family.row(0, named=True)
    if about["task"] == "similarity":
        return "word similarity" + " on synthetic sets" * bool(about["is_synthetic"])
    return f"finding the changed words of {_set_name(about['testsets'], about['is_synthetic'])}"


def _set_name(name: str, is_synthetic: bool) -> str:
    return name + " (synthetic)" * is_synthetic


def _how(rows: pl.DataFrame, among: pl.DataFrame, names: Iterable[str] = _HOW) -> str:
    differing = [rows[name][0] for name in names if among[name].n_unique() > 1]
    return f" ({'; '.join(differing)})" if differing else ""


def _of_effects(family: pl.DataFrame, focus: str | None, how: str) -> Iterator[str]:
    rows = headline_effects(family, focus)
    judged = rows.drop_nulls("verdict")
    opening = f"For {subject(family)}{how},"
    if judged.is_empty():
        yield f"{opening} no filter has a verdict."
    else:
        yield (
            f"{opening} {counted(len(judged), 'filter')} could be judged against random samples "
            "of the same size."
        )
    for verdict, descending in ((HELPS, True), (HURTS, False)):
        found = judged.filter(verdict=verdict).sort("effect", descending=descending)
        if len(found):
            named = (_with_interval(row, family) for row in found.iter_rows(named=True))
            yield f"{verdict.capitalize()}: {listed(named, _MOST_NAMED)}."
    if len(unclear := judged.filter(verdict=NO_EVIDENCE)):
        yield from _of_unclear(unclear, len(unclear) < len(judged), family["task"][0])
    local = family.filter(pl.col("verdict").is_in([HELPS, HURTS])).join(
        rows, on=["filter", "verdict"], how="anti", maintain_order="left"
    )
    if len(local := local.drop_nulls("region")):
        named = (
            f"{a} {b} in {c}" for a, b, c in local.select("filter", "verdict", "region").rows()
        )
        yield f"In single regions: {listed(named, _MOST_NAMED)}."
    for (reason,), found in rows.drop_nulls("reason").group_by("reason", maintain_order=True):
        remedy = f" Train with {_TO_JUDGE}." * (reason == ONE_SEED)
        yield f"No verdict on {listed(found['filter'], _MOST_NAMED)}: {reason}.{remedy}"


def _with_interval(row: dict[str, Any], family: pl.DataFrame) -> str:
    own = family.filter(filter=row["filter"]).drop_nulls("region")
    is_partial = row["task"] == "similarity" and own["effect"].has_nulls()
    where = f", in {row['regions']} only" * is_partial
    return f"{row['filter']} ({row['effect']:+.3f}; {row['low']:+.3f} to {row['high']:+.3f}{where})"


def _of_unclear(rows: pl.DataFrame, are_others: bool, task: str) -> Iterator[str]:
    which = listed(rows["filter"]) if len(rows) <= 2 else "the others" if are_others else "any"
    yield f"There is no evidence for or against {which}."
    if len(near := rows.filter((pl.col("low") > 0) | (pl.col("high") < 0))):
        yield (
            f"The interval excludes zero for {listed(near['filter'], _MOST_NAMED)}, but among this "
            "many filters chance can do that."
        )
    by_filter = ", depending on the filter," * (rows["detectable"].round(3).n_unique() > 1)
    yield f"An effect under {_span(rows['detectable'])}{by_filter} could have been missed."
    yield (
        f"More seeds could lower that to {_span(rows['detectable_at_best'])} at best; past that "
        f"it takes more test {'pairs' if task == 'similarity' else 'words'} or more tweets."
    )


def _of_change(rows: pl.DataFrame, how: str) -> Iterator[str]:
    about = rows.row(0, named=True)
    metrics = " or ".join(rows["metric"].unique().sort())
    foci = rows["focus"].unique()
    beats = rows.filter(holm(rows["p_value"].to_numpy()) <= ALPHA)
    cases = counted(len(rows), "selection" if len(foci) == 1 else "case")
    cases += f", with {foci[0]} as the focus" if len(foci) == 1 else " of a selection and a focus"
    yield (
        f"On {_set_name(about['testset'], about['is_synthetic'])}{how}, {metrics} ranks the words "
        f"better than chance in {len(beats)} of {cases}."
    )
    if len(beats):
        n_matched = len(beats.filter(pl.col("frequency_baseline") >= pl.col("low")))
        yield (
            f"In {n_matched} of those, word frequency alone scores within its interval or above "
            "it, so the vectors may add nothing."
            if n_matched
            else "Word frequency alone scores below its interval in each of those."
        )
    widths = _span((rows["high"] - rows["low"]) / 2, 2)
    yield (
        f"On {_span(rows['n_words'], 0)} words a score is known to within about {widths}; "
        "halving that takes four times the words."
    )


def _span(values: pl.Series, digits: int = 3) -> str:
    ends = dict.fromkeys(f"{end:.{digits}f}" for end in (min(values), max(values)))
    return " to ".join(ends)
