"""Each filter's effect on finding changed words: for each focus, and as the mean over foci."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from canen_db.base.arrays import Floats
from canen_db.evaluate import change, measures
from canen_db.evaluate.evidence import findings
from canen_db.evaluate.evidence.findings import FEWEST_ITEMS, Finding
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.stored import Distances, Field, Run, grouped
from canen_db.evaluate.measures import Measures
from canen_db.evaluate.testsets import Testset
from canen_db.stats import influence
from canen_db.stats.effects import Contrast, Side


def add(ledger: EvidenceRows, field: Field, testset: Testset, distances: Distances) -> None:
    judge = _Judge(field, testset, distances)
    for profile, runs in grouped(field.placed_runs, lambda run: run.profile).items():
        found = [
            finding
            for own in grouped(runs, lambda run: run.filter).values()
            for finding in judge.findings(own)
        ]
        about = field.labels | {
            "task": "change",
            "measure": "spearman" if testset.is_graded else "accuracy",
            "profile": profile,
            "is_synthetic": testset.is_synthetic,
            "testsets": testset.name,
            "testset_stamps": [f"{testset.name}:{testset.stamp}"],
        }
        # A filter's foci share their models, so they cannot lend each other their spread. And the
        # verdicts for one focus must not depend on which others have been scored.
        for family in grouped(found, lambda one: one.region).values():
            pool = findings.pool_of(family, judge.items)
            findings.add(ledger, family, pool, about)


class _Judge:
    def __init__(self, field: Field, testset: Testset, distances: Distances) -> None:
        self._field, self._testset, self._distances = field, testset, distances
        self._gold = {item.word: item.gold for item in testset.items}
        self._places = {item.word: place for place, item in enumerate(testset.items)}
        self.items = influence.Items((word, word) for word in self._gold)
        self._foci = set().union(*(self._scored_foci(group) for group in field.groups))

    def findings(self, every: list[Run]) -> Iterator[Finding]:
        """Yield one filter's finding for each focus, and then overall."""
        regions = {run.region for run in every if not run.is_control}
        if len(regions) < 2 or not any(run.is_control for run in every):
            return
        runs = findings.matched([run for run in every if run.region in regions])
        groups = list(grouped(runs, lambda run: (run.is_control, run.seed)).values())
        reason, runs = findings.obstacle(runs), runs or every
        foci = sorted(
            regions.intersection(self._foci, *([] if reason else map(self._scored_foci, groups)))
        )
        asked = [Finding(runs[0].filter, focus, [focus], runs, reason=reason) for focus in foci]
        asked += [Finding(runs[0].filter, None, foci, runs, reason=reason)] if foci else []
        yield from asked if reason or not foci else self._measure(asked, groups)

    def _scored_foci(self, group: list[Run]) -> set[str]:
        foci = self._distances.foci(group, self._field.lookup, self._testset.name)
        return foci & {self._field.focus} if self._field.focus else foci

    def _measure(self, asked: list[Finding], groups: list[list[Run]]) -> Iterator[Finding]:
        measured = [self._distances.of(group, self._field.lookup) for group in groups]
        words = measures.common_words(measured, self._gold)
        each = [measures.averaged([one], words) for one in measured]
        sides = [[n for n, g in enumerate(groups) if g[0].is_control == s] for s in (False, True)]
        known = [
            len(measures.common_words([one], self._gold)) / len(self._gold) for one in measured
        ]
        own_pct, controls_pct = (100 - 100 * fmean(known[n] for n in side) for side in sides)
        for one in asked:
            scored = [self._score(seed, one.regions, words) for seed in each]
            if len(words) < FEWEST_ITEMS:
                yield replace(one, reason=f"the models share under {FEWEST_ITEMS} test words")
            elif None in scored:
                yield replace(one, reason="the test words that the models share give no score")
            else:
                own, controls = (
                    Side.of([score for n in side if (score := scored[n])], self.items)
                    for side in sides
                )
                size = fmean(run.n_tokens_before_min_count for run in one.runs)
                yield replace(
                    one,
                    contrasts=[
                        Contrast(own, controls, size, len(words), findings.is_redrawn(one.runs))
                    ],
                    used={self._testset: [self._places[word] for word in words]},
                    missing_pcts=(own_pct, controls_pct),
                )

    def _score(
        self, seed: Measures, foci: Sequence[str], words: list[str]
    ) -> tuple[float, Floats] | None:
        """Return one seed's mean score over some foci, and each of `items`' influence on it."""
        gold = np.array([self._gold[word] for word in words])
        places = self.items.places((word, word) for word in words)
        total, influences = 0.0, np.zeros(len(self.items))
        for focus in foci:
            values = measures.focus_metrics(seed.distances, focus)[seed.headline]
            if not change.can_score(values, gold):
                return None
            if self._testset.is_graded:
                score, own = influence.of_spearman(values, gold)
            else:
                score, own = influence.of_mean(1.0 * (change.top_half(values) == gold))
            total += score
            np.add.at(influences, places, own)
        return total / len(foci), influences / len(foci)
