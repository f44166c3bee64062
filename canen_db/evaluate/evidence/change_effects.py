"""Each filter's effect on finding changed words: for each focus, and as the mean over foci."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from canen_db.base.arrays import Floats
from canen_db.evaluate.change import metrics, scores
from canen_db.evaluate.evidence import filter_effects
from canen_db.evaluate.evidence.cohorts import Cohort, CohortRun, grouped
from canen_db.evaluate.evidence.filter_effects import MIN_ITEMS, FilterEffect
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.stored import StoredDistances
from canen_db.evaluate.testsets import Testset
from canen_db.stats import influence
from canen_db.stats.effects import Contrast, SeedScores


def add(rows: EvidenceRows, cohort: Cohort, testset: Testset, distances: StoredDistances) -> None:
    scorer = _ChangeScorer(cohort, testset, distances)
    compared = (run for run in cohort.runs if run.is_compared)
    for profile_runs in grouped(compared, lambda run: run.profile).values():
        selections = grouped(profile_runs, lambda run: run.selection).values()
        effects = [effect for runs in selections for effect in scorer.effects(runs)]
        # Each focus is a separate family. A filter's foci share their models, so their variances
        # cannot be pooled, and a verdict must not depend on which other foci have been scored.
        for family in grouped(effects, lambda effect: effect.group_name).values():
            estimator = filter_effects.variance_estimator(family, scorer.items)
            filter_effects.add_family(rows, cohort, [testset], family, estimator)


class _ChangeScorer:
    def __init__(self, cohort: Cohort, testset: Testset, distances: StoredDistances) -> None:
        self._cohort, self._testset, self._distances = cohort, testset, distances
        self._indices = {item.word: index for index, item in enumerate(testset.items)}
        self._foci = set().union(*map(self._scored_foci, cohort.comparisons))
        self.items = influence.Items((word, word) for word in testset.gold)

    def effects(self, all_runs: list[CohortRun]) -> Iterator[FilterEffect]:
        """Yield one filter's effect for each focus, and then the mean over foci."""
        groups = {run.group_name for run in all_runs if not run.is_control}
        if len(groups) < 2 or not any(run.is_control for run in all_runs):
            return
        runs = filter_effects.complete_seeds([run for run in all_runs if run.group_name in groups])
        comparisons = list(grouped(runs, lambda run: (run.is_control, run.seed)).values())
        scored = groups & self._foci
        if not (reason := filter_effects.obstacle(runs)):
            scored = scored.intersection(*map(self._scored_foci, comparisons))
        if foci := sorted(scored):
            overall = FilterEffect(None, foci, runs or all_runs, reason=reason)
            effects = [replace(overall, group_name=focus, group_names=[focus]) for focus in foci]
            effects.append(overall)
            yield from effects if reason else self._measure(effects, comparisons)

    def _scored_foci(self, comparison: list[CohortRun]) -> set[str]:
        foci = self._distances.scored_foci(comparison, self._cohort.lookup, self._testset.name)
        return foci & {self._cohort.focus} if self._cohort.focus else foci

    def _measure(
        self, effects: list[FilterEffect], comparisons: list[list[CohortRun]]
    ) -> Iterator[FilterEffect]:
        gold, lookup = self._testset.gold, self._cohort.lookup
        # The filter's seeds come first, and then as many controls.
        n_seeds, ordered = len(comparisons) // 2, sorted(comparisons, key=lambda c: c[0].is_control)
        seeds = [self._distances.within(comparison, lookup) for comparison in ordered]
        words = metrics.common_words(seeds, gold)
        measurements = [metrics.averaged([seed], words) for seed in seeds]
        known = [len(metrics.common_words([seed], gold)) / len(gold) for seed in seeds]
        for effect in effects:
            results = [self._score(seed, effect.group_names, words) for seed in measurements]
            scored = [result for result in results if result]
            if len(words) < MIN_ITEMS:
                yield replace(effect, reason=f"the models share under {MIN_ITEMS} test words")
            elif len(scored) < len(results):
                yield replace(effect, reason="the test words that the models share give no score")
            else:
                contrast = Contrast(
                    filter=SeedScores.from_seeds(scored[:n_seeds], self.items),
                    controls=SeedScores.from_seeds(scored[n_seeds:], self.items),
                    n_tokens=fmean(run.n_tokens_before_min_count for run in effect.runs),
                    n_items=len(words),
                    is_redrawn=filter_effects.is_redrawn(effect.runs),
                )
                yield replace(
                    effect,
                    contrasts=[contrast],
                    items={self._testset: [self._indices[word] for word in words]},
                    missing_pct=100 - 100 * fmean(known[:n_seeds]),
                    control_missing_pct=100 - 100 * fmean(known[n_seeds:]),
                )

    def _score(
        self, seed: metrics.Measurements, foci: Sequence[str], words: list[str]
    ) -> tuple[float, Floats] | None:
        """Return one seed's mean score over some foci, and each of `items`' influence on it."""
        gold = np.array([self._testset.gold[word] for word in words])
        indices = self.items.places((word, word) for word in words)
        total, influences = 0.0, np.zeros(len(self.items))
        for focus in foci:
            values = metrics.focus_metrics(seed.distances, focus)[seed.headline]
            if not scores.can_score(values, gold):
                return None
            if self._testset.is_graded:
                score, word_influences = influence.of_spearman(values, gold)
            else:
                score, word_influences = influence.of_mean(1.0 * (scores.top_half(values) == gold))
            total += score
            np.add.at(influences, indices, word_influences)
        return total / len(foci), influences / len(foci)
