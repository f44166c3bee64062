"""The tables of evidence in plain words: what they support, and what more would be needed."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from canen_db.base.regions import POOLED
from canen_db.base.wording import counted, listed, set_name
from canen_db.evaluate.evidence.findings import NO_CONTROL, ONE_SEED
from canen_db.models.vectors import IMPORTED
from canen_db.stats.intervals import ALPHA
from canen_db.stats.multiple_testing import holm
from canen_db.stats.verdicts import HELPS, HURTS, NO_EVIDENCE

_HOW = ("profile", "engine", "settings")
_MOST_NAMED = 6
_TO_JUDGE = "--seeds 3 --controls"
# In points of missing_pct.
_NOTABLE_GAP = 5
# In tokens. See docs/verdicts.md for how scores grow with size.
_SMALL = 1_000_000


def summarise(
    effects: pl.DataFrame,
    change: pl.DataFrame,
    focus: str | None,
    scores: pl.DataFrame,
    *more_scores: pl.DataFrame,
) -> list[str]:
    """Return a paragraph for each task, given rows of filter_effects and of change_evidence.

    Between them, the scores have every selection that was scored, with controls or not. Sizes are
    taken from `scores`.
    """
    scores = scores.remove(engine=IMPORTED)
    every = (scores, *more_scores, effects)
    scored = pl.concat(one.select("filter", *_HOW) for one in every).unique()
    paragraphs = [
        " ".join(_of_effects(rows, focus, _how(rows, scored))) for rows in families(effects)
    ]
    is_whole = pl.col("filter").str.contains(r"^(?:all_tweets(?: \+ general)?|general)(?: \[|$)")
    unmatched = scored.remove(is_whole).join(effects, on=scored.columns, how="anti")
    for rows in unmatched.sort(*_HOW, "filter").partition_by(*_HOW):
        paragraphs.append(
            "No random sample of the same size was scored for "
            f"{listed(rows['filter'], _MOST_NAMED)}{_how(rows, scored)}. "
            "A larger selection usually scores higher and seeds alone move a score, so a gap is "
            f"not evidence that a filter is better. For a verdict, train with {_TO_JUDGE}."
        )
    ranked = headline_change(change).drop_nulls("p_value")
    for rows in ranked.partition_by("testset", "engine", "settings"):
        paragraphs.append(" ".join(_of_change(rows, _how(rows, scored, _HOW[1:]))))
    return [*paragraphs, *_of_size(scores)]


def families(effects: pl.DataFrame) -> list[pl.DataFrame]:
    """Split effects by task, test and way of training."""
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


def judged_in_part(family: pl.DataFrame) -> dict[str, str]:
    """Return the filters whose overall verdict leaves out a region, with the regions it has."""
    if family["task"][0] != "similarity":
        return {}
    gaps = family.filter(pl.col("verdict").is_null(), pl.col("region") != POOLED)
    judged = headline_effects(family, None).drop_nulls("verdict")
    partial = judged.join(gaps, on="filter", how="semi").sort("filter")
    return dict(partial.select("filter", "regions").iter_rows())


def subject(family: pl.DataFrame) -> str:
    about = family.row(0, named=True)
    if about["task"] == "similarity":
        return "word similarity" + " on synthetic sets" * bool(about["is_synthetic"])
    return f"finding the changed words of {set_name(about['testsets'], about['is_synthetic'])}"


def _how(rows: pl.DataFrame, among: pl.DataFrame, names: Iterable[str] = _HOW) -> str:
    differing = [rows[name][0] for name in names if among[name].n_unique() > 1]
    return f" ({'; '.join(differing)})" if differing else ""


def _of_size(scores: pl.DataFrame) -> Iterator[str]:
    sizes = scores.remove("is_synthetic")["n_tokens"].drop_nulls()
    if len(sizes) and max(sizes) < _SMALL:
        regions = set(scores["region"].drop_nulls())
        can_pool = len(regions) > 1 and POOLED not in regions
        yield (
            f"The largest model learnt from {counted(round(max(sizes)), 'token')}. Under about "
            "a million, vectors are poor and their scores say little. Add tweets"
            f"{', or pool the regions with --region all' * can_pool}."
        )


def _of_effects(family: pl.DataFrame, focus: str | None, how: str) -> Iterator[str]:
    rows = headline_effects(family, focus)
    judged = rows.drop_nulls("verdict")
    yield f"For {subject(family)}{how}, " + (
        f"{counted(len(judged), 'filter')} could be judged against random samples of the same size."
        if len(judged)
        else "no filter has a verdict overall."
    )
    for verdict, descending in ((HELPS, True), (HURTS, False)):
        if len(found := judged.filter(verdict=verdict).sort("effect", descending=descending)):
            named = map(_with_interval, found.iter_rows(named=True))
            yield f"{verdict.capitalize()}: {listed(named, _MOST_NAMED)}."
    if len(unclear := judged.filter(verdict=NO_EVIDENCE)):
        yield from _of_unclear(unclear, len(unclear) < len(judged))
    yield from _of_regions(family, rows)
    yield from _of_coverage(judged)
    for (reason,), found in rows.drop_nulls("reason").group_by("reason", maintain_order=True):
        remedy = f" Train with {_TO_JUDGE}." * (reason in (ONE_SEED, NO_CONTROL))
        yield f"No verdict on {listed(found['filter'], _MOST_NAMED)}: {reason}.{remedy}"


def _with_interval(row: dict[str, Any]) -> str:
    return f"{row['filter']} ({row['effect']:+.3f}; {row['low']:+.3f} to {row['high']:+.3f})"


def _items(rows: pl.DataFrame) -> str:
    return "pairs" if rows["task"][0] == "similarity" else "words"


def _of_unclear(rows: pl.DataFrame, are_others: bool) -> Iterator[str]:
    which = listed(rows["filter"]) if len(rows) <= 2 else "the others" if are_others else "any"
    yield f"There is no evidence for or against {which}."
    if len(near := rows.filter((pl.col("low") > 0) | (pl.col("high") < 0))):
        yield (
            f"The interval excludes zero for {listed(near['filter'], _MOST_NAMED)}, but among this "
            "many filters chance can do that."
        )
    sizes, limits = (rows[name].clip(0, 1) for name in ("detectable", "detectable_limit"))
    by_filter = ", depending on the filter," * (sizes.round(3).n_unique() > 1)
    size = "of any size" if min(sizes) == 1 else f"under {_span(sizes)}{by_filter}"
    yield f"An effect {size} could have been missed."
    yield (
        f"More seeds might lower that to about {_span(limits)}; past that it takes more test "
        f"{_items(rows)} or more tweets."
    )


def _of_regions(family: pl.DataFrame, headline: pl.DataFrame) -> Iterator[str]:
    if partial := judged_in_part(family):
        named = (f"{filter} ({regions})" for filter, regions in partial.items())
        yield f"Judged in some regions only: {listed(named, _MOST_NAMED)}."
    regional = family.drop_nulls("region")
    local = regional.filter(pl.col("verdict").is_in([HELPS, HURTS])).join(
        headline, on=["filter", "verdict"], how="anti", maintain_order="left"
    )
    if len(local):
        named = (
            f"{filter} {verdict} in {'the pooled tweets' if region == POOLED else region}"
            for filter, verdict, region in local.select("filter", "verdict", "region").rows()
        )
        yield f"In single regions: {listed(named, _MOST_NAMED)}."


def _of_coverage(judged: pl.DataFrame) -> Iterator[str]:
    gap = (pl.col("missing_pct") - pl.col("control_missing_pct")).abs()
    if len(rows := judged.filter(gap > _NOTABLE_GAP).sort(gap, descending=True)):
        shares = rows.select("filter", "missing_pct", "control_missing_pct").rows()
        named = (
            f"{name} lacks {own:.0f}% and its controls {its:.0f}%" for name, own, its in shares
        )
        yield (
            f"An effect leaves out the {_items(rows)} that some model lacks, and there "
            f"{listed(named, _MOST_NAMED)}."
        )


def _of_change(rows: pl.DataFrame, how: str) -> Iterator[str]:
    # Two regions give the same ranking whichever is the focus.
    focus = pl.when(metric="diff").then("focus")
    rows = rows.filter(pl.struct("filter", "profile", focus).is_first_distinct())
    about, foci = rows.row(0, named=True), rows["focus"].unique()
    metrics = " or ".join(rows["metric"].unique().sort())
    beats = rows.filter(holm(rows["p_value"].to_numpy()) <= ALPHA)
    repeats = rows.select("filter", "profile").is_duplicated().any()
    cases = counted(len(rows), "case" if repeats or len(foci) > 1 else "selection")
    cases += f", with {foci[0]} as the focus" if len(foci) == 1 else " of a selection and a focus"
    yield (
        f"On {set_name(about['testset'], about['is_synthetic'])}{how}, {metrics} ranks the words "
        f"better than chance in {len(beats)} of {cases}."
    )
    if n_matched := len(beats.filter(pl.col("frequency_baseline") >= pl.col("low"))):
        yield (
            f"In {n_matched} of those, word frequency alone scores within its interval or above "
            "it, so the vectors may add nothing."
        )
    elif len(beats):
        yield "Where it does, word frequency alone scores below its interval."
    widths = _span((rows["high"] - rows["low"]) / 2, 2)
    yield (
        f"On {_span(rows['n_words'], 0)} words a score is known to within about {widths}; "
        "halving that takes four times the words."
    )


def _span(values: pl.Series, digits: int = 3) -> str:
    ends = dict.fromkeys(f"{end:.{digits}f}" for end in (min(values), max(values)))
    return " to ".join(ends)
