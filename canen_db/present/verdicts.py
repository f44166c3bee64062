"""Describes the effects of filters: which filters beat random samples of the same size."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from canen_db.base.regions import POOLED, group_noun
from canen_db.base.wording import counted, listed, testset_label
from canen_db.evaluate.evidence.filter_effects import NO_CONTROL, ONE_SEED
from canen_db.present import labels
from canen_db.present.blocks import Table
from canen_db.present.formatting import format_range
from canen_db.stats.verdicts import HELPS, HURTS, NO_EVIDENCE

# The most filters that one sentence names.
MAX_NAMES = 6
REMEDY = "train with --seeds 3 --controls"
# A filter's coverage is mentioned if it differs from its controls' by more percentage points.
_COVERAGE_GAP = 5


@dataclass(frozen=True)
class Verdicts:
    """The rows of filter_effects for one task, test set, cohort and profile."""

    rows: pl.DataFrame
    # The rows that answer the question: the overall effects, or for change the given focus's.
    headline: pl.DataFrame

    @property
    def judged(self) -> pl.DataFrame:
        return self.headline.drop_nulls("verdict")

    @property
    def is_similarity(self) -> bool:
        return bool(self.rows["task"][0] == "similarity")

    @property
    def subject(self) -> str:
        first = self.rows.row(0, named=True)
        if self.is_similarity:
            return "word similarity" + (" on synthetic sets" if first["is_synthetic"] else "")
        label = testset_label(first["testsets"], first["is_synthetic"])
        return f"finding the changed words of {label}"

    @property
    def partial(self) -> dict[str, str]:
        """The filters whose overall verdict leaves out a group, with the groups that it covers."""
        if not self.is_similarity:
            return {}
        unjudged = self.rows.drop_nulls("group_name").filter(
            pl.col("verdict").is_null(), pl.col("region").ne_missing(POOLED)
        )
        partial = self.judged.join(unjudged, on="filter", how="semi").sort("filter")
        return dict(partial.select("filter", "regions").iter_rows())


def partition(effects: pl.DataFrame, focus: str | None) -> Iterator[Verdicts]:
    """Split rows of filter_effects or study_effects into the sets that are judged together."""
    effects = effects.with_columns(change_testset=pl.when(task="change").then("testsets"))
    keys = ("task", "is_synthetic", "change_testset", "cohort_id", "profile")
    for rows in effects.partition_by(keys):
        group = focus if rows["task"][0] == "change" else None
        yield Verdicts(rows, rows.filter(pl.col("group_name").eq_missing(group)))


def tables(effects: pl.DataFrame, focus: str | None) -> Iterator[Table]:
    for verdicts in partition(effects, focus):
        # The summary explains the filters that have no effect to show.
        if len(rows := verdicts.headline.drop_nulls("effect")):
            columns: list[str | pl.Expr] = [
                *("filter", "verdict", "effect", "low", "high"),
                pl.when(verdict=NO_EVIDENCE).then("detectable"),
                *("n_items", "missing_pct", "control_missing_pct", "n_seeds", "regions"),
                *("testsets", "measure", *labels.RECIPE_COLUMNS),
            ]
            # Adding zero turns -0.0 into 0.0.
            rows = rows.with_columns(pl.col(pl.Float64).round(3) + 0.0)
            title = f"Filters against random samples of the same size: {verdicts.subject}"
            yield labels.score_table(rows, columns, title, n_keys=2)


def sentences(verdicts: Verdicts, qualifier: str) -> Iterator[str]:
    judged = verdicts.judged
    items = "test pairs" if verdicts.is_similarity else "test words"
    yield f"For {verdicts.subject}{qualifier}, " + (
        f"{counted(len(judged), 'filter')} could be compared with random samples of the same size."
        if len(judged)
        else "no filter has an overall verdict."
    )
    for verdict in (HELPS, HURTS):
        if len(rows := judged.filter(verdict=verdict).sort("effect", descending=verdict == HELPS)):
            template = "{filter} ({effect:+.3f}, 95% CI {low:+.3f} to {high:+.3f})"
            yield f"{verdict.capitalize()}: {_list(rows, template)}."
    if len(rows := judged.filter(verdict=NO_EVIDENCE)):
        yield from _no_evidence(rows, len(judged), items)
    yield from _groups(verdicts)
    gap = (pl.col("missing_pct") - pl.col("control_missing_pct")).abs()
    if len(rows := judged.filter(gap > _COVERAGE_GAP).sort(gap, descending=True)):
        template = "{filter} lacks {missing_pct:.0f}% and its controls {control_missing_pct:.0f}%"
        yield (
            f"An effect is computed on the {items} that all its models know, and the models "
            f"differ in coverage: {_list(rows, template)}."
        )
    for rows in verdicts.headline.drop_nulls("reason").partition_by("reason"):
        yield f"No verdict on {_list(rows)}: {rows['reason'][0]}."
        if rows["reason"][0] in (ONE_SEED, NO_CONTROL):
            yield f"To get a verdict, {REMEDY}."


def _list(rows: pl.DataFrame, template: str = "{filter}") -> str:
    return listed(map(template.format_map, rows.iter_rows(named=True)), MAX_NAMES)


def _no_evidence(rows: pl.DataFrame, n_judged: int, items: str) -> Iterator[str]:
    if len(rows) <= 2:
        filters = " or ".join(rows["filter"])
    else:
        filters = "any other filter" if len(rows) < n_judged else "any filter"
    yield f"There is no evidence of an effect of {filters}."
    if len(near := rows.filter((pl.col("low") > 0) | (pl.col("high") < 0))):
        yield (
            f"For {_list(near)}, the 95% interval excludes zero, but the effect is not "
            "significant after Holm's correction for multiple comparisons."
        )
    sizes, limits = rows["detectable"].clip(0, 1), rows["detectable_limit"].clip(0, 1)
    if min(sizes) == 1:
        yield "An effect of any size could have been missed."
    else:
        variation = ", depending on the filter" if sizes.round(3).n_unique() > 1 else ""
        yield (
            f"The smallest effect that could be detected with 80% power is {format_range(sizes)}"
            f"{variation}."
        )
    yield (
        f"More seeds could lower the detectable effect to about {format_range(limits)}; a lower "
        f"limit needs more {items} or more tweets."
    )


def _groups(verdicts: Verdicts) -> Iterator[str]:
    noun = group_noun(verdicts.rows["group_by"][0])
    if partial := verdicts.partial:
        names = (f"{filter} ({groups})" for filter, groups in partial.items())
        yield f"Judged in only some {noun}s: {listed(names, MAX_NAMES)}."
    clear = verdicts.rows.drop_nulls("group_name").filter(pl.col("verdict").is_in([HELPS, HURTS]))
    rows = clear.join(
        verdicts.headline, on=["filter", "verdict"], how="anti", maintain_order="left"
    )
    if len(rows):
        place = pl.when(region=POOLED).then(pl.lit("the pooled tweets")).otherwise("group_name")
        exceptions = _list(rows.with_columns(place=place), "{filter} {verdict} in {place}")
        yield f"In individual {noun}s: {exceptions}."
