"""Each filter's effect on word similarity: in each group, and as the mean over groups."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from canen_db.base.regions import POOLED
from canen_db.evaluate.evidence import filter_effects
from canen_db.evaluate.evidence.cohorts import Cohort, CohortRun, grouped
from canen_db.evaluate.evidence.filter_effects import MIN_ITEMS, FilterEffect
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.similarity_sets import SimilaritySets
from canen_db.evaluate.testsets import Testset
from canen_db.stats.effects import Contrast, SeedScores


def add(rows: EvidenceRows, cohort: Cohort, sets: SimilaritySets) -> None:
    answered = [run for run in cohort.runs if run.reason or sets.scored_on(run)]
    if not any(map(sets.scored_on, answered)):
        return
    for profile_runs in grouped(answered, lambda run: run.profile).values():
        has_controls = {run.selection for run in profile_runs if run.is_control}
        in_groups = [
            _in_group(sets, runs)
            for runs in grouped(profile_runs, lambda run: (run.selection, run.group_name)).values()
            if runs[0].selection in has_controls and not all(run.is_control for run in runs)
        ]
        estimator = filter_effects.variance_estimator(in_groups, sets.items)
        by_selection = grouped(in_groups, lambda effect: effect.runs[0].selection)
        for family in (in_groups, [_overall(effects) for effects in by_selection.values()]):
            filter_effects.add_family(rows, cohort, sets.testsets, family, estimator)


def _in_group(sets: SimilaritySets, all_runs: list[CohortRun]) -> FilterEffect:
    runs, group_name = filter_effects.complete_seeds(all_runs), all_runs[0].group_name
    effect = FilterEffect(group_name, [group_name], runs or all_runs)
    if reason := filter_effects.obstacle(runs):
        return replace(effect, reason=reason)
    if not (chosen := sets.scorable(runs, sets.known(runs), MIN_ITEMS)):
        return replace(effect, reason=f"the models share under {MIN_ITEMS} pairs of any set")
    models = [run for run in runs if not run.is_control]
    controls = [run for run in runs if run.is_control]
    contrast = Contrast(
        filter=SeedScores.from_seeds([sets.spearman(run, chosen) for run in models], sets.items),
        controls=SeedScores.from_seeds([sets.spearman(r, chosen) for r in controls], sets.items),
        n_tokens=fmean(run.n_tokens_before_min_count for run in models),
        n_items=sum(map(len, chosen.values())),
        is_redrawn=filter_effects.is_redrawn(runs),
    )
    return replace(
        effect,
        contrasts=[contrast],
        items={testset: pairs.tolist() for testset, pairs in chosen.items()},
        missing_pct=sets.missing_pct(models, chosen),
        control_missing_pct=sets.missing_pct(controls, chosen),
    )


def _overall(in_groups: Sequence[FilterEffect]) -> FilterEffect:
    """Return the mean over the compared groups that can be judged, or else the pooled effect."""
    controlled = [e for e in in_groups if e.reason != filter_effects.NO_CONTROL] or in_groups
    compared = [effect for effect in controlled if effect.runs[0].is_compared]
    candidates = compared or [min(controlled, key=lambda effect: effect.group_name != POOLED)]
    measured = [effect for effect in candidates if effect.contrasts]
    with_spread = [effect for effect in measured if effect.contrasts[0].n_seeds > 1]
    chosen = sorted(with_spread or measured or candidates, key=lambda effect: effect.group_names[0])
    items: dict[Testset, list[int]] = {}
    for effect in chosen:
        for testset, pairs in effect.items.items():
            items[testset] = sorted({*items.get(testset, ()), *pairs})
    return FilterEffect(
        group_name=None,
        group_names=[effect.group_names[0] for effect in chosen],
        runs=[run for effect in chosen for run in effect.runs],
        contrasts=[contrast for effect in chosen for contrast in effect.contrasts],
        reason="; or ".join(sorted({effect.reason for effect in chosen if effect.reason})) or None,
        items=items,
        missing_pct=fmean(effect.missing_pct for effect in chosen),
        control_missing_pct=fmean(effect.control_missing_pct for effect in chosen),
    )
