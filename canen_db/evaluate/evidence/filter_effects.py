"""A filter's effect relative to its controls, on either task, and its row of filter_effects."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from canen_db.evaluate.evidence.cohorts import Cohort, CohortRun, grouped
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.testsets import Testset
from canen_db.spool.controls import TOO_CLOSE
from canen_db.stats import verdicts
from canen_db.stats.effects import Contrast, VarianceEstimator
from canen_db.stats.influence import Items

# A test set is left out if the models have fewer of its items in common.
MIN_ITEMS = 10
NO_CONTROL = "a region has no control"
ONE_SEED = "one seed shows no spread"


@dataclass(frozen=True)
class FilterEffect:
    # The group or, for change, the focus. None stands for the mean over `group_names`.
    group_name: str | None
    group_names: Sequence[str]
    # The filter's runs and their controls.
    runs: Sequence[CohortRun]
    # The effect is the mean of these. If there are none, `reason` says why.
    contrasts: Sequence[Contrast] = ()
    reason: str | None = None
    # The indices of the items that were scored, in each test set.
    items: Mapping[Testset, Sequence[int]] = field(default_factory=dict)
    missing_pct: float = 0
    control_missing_pct: float = 0

    @property
    def identity(self) -> Hashable:
        """Equal for two filters that select the same tweets, which count as a single test."""
        return self.group_name, frozenset(run.embedding_id for run in self.runs)

    @property
    def size(self) -> float:
        return fmean(contrast.effect for contrast in self.contrasts)


def complete_seeds(runs: Sequence[CohortRun]) -> list[CohortRun]:
    """Keep a filter's runs of those seeds for which every group has both a run and a control.

    A random filter may be too close to its control for some seeds only. Those seeds are left out
    if at least two others remain.
    """
    n_runs = 2 * len({run.group_name for run in runs})
    seeds = [seed for seed in grouped(runs, lambda run: run.seed).values() if len(seed) == n_runs]
    usable = [seed for seed in seeds if all(run.reason != TOO_CLOSE for run in seed)]
    return [run for seed in (usable if len(usable) > 1 else seeds) for run in seed]


def obstacle(runs: Sequence[CohortRun]) -> str | None:
    """Return the reason why a filter's runs cannot be compared with their controls, if any."""
    if not runs:
        return NO_CONTROL
    for run in sorted(runs, key=lambda run: run.is_control):
        if run.reason == TOO_CLOSE:
            return TOO_CLOSE
        if run.reason:
            model = "model of the control" if run.is_control else "model"
            return f"there is no {model}, as {run.reason}"
    return None


def is_redrawn(runs: Iterable[CohortRun]) -> bool:
    """Return whether a filter's size varies with the seed, which shows that it draws at random."""
    sizes = {(run.group_name, run.n_tokens_before_min_count) for run in runs if not run.is_control}
    return len(sizes) > len({group_name for group_name, _ in sizes})


def variance_estimator(effects: Iterable[FilterEffect], items: Items) -> VarianceEstimator:
    distinct = {effect.identity: effect for effect in effects}.values()
    # A filter's controls have the same tweets with other parameters, and with general text added.
    by_controls = grouped(
        distinct, lambda e: (e.group_name, frozenset(run.control_sql for run in e.runs))
    )
    n_sharing_controls = {
        contrast: len(sharing)
        for sharing in by_controls.values()
        for effect in sharing
        for contrast in effect.contrasts
    }
    contrasts = [contrast for effect in distinct for contrast in effect.contrasts]
    return VarianceEstimator(contrasts, items, n_sharing_controls)


def add_family(
    rows: EvidenceRows,
    cohort: Cohort,
    testsets: Sequence[Testset],
    family: Sequence[FilterEffect],
    estimator: VarianceEstimator,
) -> None:
    """Add the rows of a family of effects, whose verdicts are corrected for multiple tests."""
    distinct = {effect.identity: effect for effect in family if effect.contrasts}
    tests = {
        identity: (effect.size, uncertainty)
        for identity, effect in distinct.items()
        if (uncertainty := estimator.uncertainty(effect.contrasts))
    }
    judged = dict(zip(tests, verdicts.judge(list(tests.values())), strict=True))
    is_accuracy = cohort.task == "change" and not testsets[0].is_graded
    # The largest possible difference between two accuracies, or between two correlations.
    limit = 1 if is_accuracy else 2
    for effect in family:
        model_ids = sorted(run.model_id for run in effect.runs)
        row = cohort.columns | {
            "filter": effect.runs[0].filter,
            "profile": effect.runs[0].profile,
            "recipe_id": effect.runs[0].recipe_id,
            "group_name": effect.group_name,
            "regions": ", ".join(effect.group_names),
            "task": cohort.task,
            "measure": "accuracy" if is_accuracy else "spearman",
            "testsets": ", ".join(sorted(testset.name for testset in effect.items or testsets)),
            "is_synthetic": testsets[0].is_synthetic,
            "reason": effect.reason,
            "model_ids": model_ids,
            # These are written as in the view internal.evidence_inputs.
            "input_stamps": [f"run:{model_id}" for model_id in model_ids]
            + [f"{testset.name}:{testset.stamp}" for testset in testsets],
        }
        if effect.contrasts:
            row |= _measurements(effect) | {"items_id": rows.items_id(effect.items)}
            if verdict := judged.get(effect.identity):
                row |= vars(verdict)
                row |= {"low": max(verdict.low, -limit), "high": min(verdict.high, limit)}
            else:
                row["reason"] = ONE_SEED
        rows.add("filter_effects", row)


def _measurements(effect: FilterEffect) -> dict[str, object]:
    return {
        "effect": effect.size,
        "score": fmean(contrast.filter.scores.mean() for contrast in effect.contrasts),
        "control_score": fmean(contrast.controls.scores.mean() for contrast in effect.contrasts),
        "n_seeds": min(contrast.n_seeds for contrast in effect.contrasts),
        "n_tokens": round(fmean(run.n_tokens for run in effect.runs if not run.is_control)),
        "n_items": sum(map(len, effect.items.values())),
        "missing_pct": effect.missing_pct,
        "control_missing_pct": effect.control_missing_pct,
    }
