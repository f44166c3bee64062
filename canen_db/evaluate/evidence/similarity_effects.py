"""Each filter's effect on word similarity: in each region, and as the mean over regions."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.evaluate.evidence import findings
from canen_db.evaluate.evidence.findings import FEWEST_ITEMS, Finding
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.similarity_sets import SimilaritySets
from canen_db.evaluate.evidence.stored import Field, Run, grouped
from canen_db.evaluate.testsets import Testset
from canen_db.stats.effects import Contrast, Side


def add(ledger: EvidenceRows, field: Field, suite: SimilaritySets) -> None:
    answered = [run for run in field.runs if run.reason or suite.scored_on(run)]
    if not any(map(suite.scored_on, answered)):
        return
    for profile, runs in grouped(answered, lambda run: run.profile).items():
        controlled = {run.filter for run in runs if run.is_control}
        regional = [
            _in_region(suite, own)
            for (filter, _), own in grouped(runs, lambda run: (run.filter, run.region)).items()
            if filter in controlled and not all(run.is_control for run in own)
        ]
        pool = findings.pool_of(regional, suite.items)
        overall = [_overall(own) for own in grouped(regional, lambda one: one.filter).values()]
        about = field.labels | {
            "task": "similarity",
            "measure": "spearman",
            "profile": profile,
            "is_synthetic": suite.sets[0].is_synthetic,
            "testsets": ", ".join(one.name for one in suite.sets),
            "testset_stamps": [f"{one.name}:{one.stamp}" for one in suite.sets],
        }
        for family in (regional, overall):
            findings.add(ledger, family, pool, about)


def _in_region(suite: SimilaritySets, every: list[Run]) -> Finding:
    runs = findings.matched(every)
    finding = Finding(every[0].filter, every[0].region, [every[0].region], runs or every)
    if reason := findings.obstacle(runs):
        return replace(finding, reason=reason)
    if not (parts := suite.parts(runs, suite.known(runs), FEWEST_ITEMS)):
        return replace(finding, reason=f"the models share under {FEWEST_ITEMS} pairs of any set")
    own, controls = ([run for run in runs if run.is_control == side] for side in (False, True))
    contrast = Contrast(
        Side.of([suite.spearman(run, parts) for run in own], suite.items),
        Side.of([suite.spearman(run, parts) for run in controls], suite.items),
        fmean(run.n_tokens_before_min_count for run in own),
        sum(len(part.in_set) for part in parts),
        findings.is_redrawn(runs),
    )
    return replace(
        finding,
        contrasts=[contrast],
        used={part.testset: part.in_set.tolist() for part in parts},
        missing_pcts=(suite.missing_pct(own, parts), suite.missing_pct(controls, parts)),
    )


def _overall(regional: Sequence[Finding]) -> Finding:
    """Return the mean over the named regions that can be judged, or else the pooled tweets' own."""
    asked = [one for one in regional if one.reason != findings.NO_CONTROL] or regional
    named = [one for one in asked if one.region not in (POOLED, UNKNOWN)]
    chosen = named or [min(asked, key=lambda one: one.region != POOLED)]
    measured = [one for one in chosen if one.contrasts]
    judged = [one for one in measured if one.contrasts[0].n_seeds > 1]
    chosen = sorted(judged or measured or chosen, key=lambda one: str(one.region))
    used: dict[Testset, set[int]] = {}
    for one in chosen:
        for testset, places in one.used.items():
            used.setdefault(testset, set()).update(places)
    missing = [one.missing_pcts for one in chosen if one.missing_pcts]
    return Finding(
        chosen[0].filter,
        None,
        [str(one.region) for one in chosen],
        [run for one in chosen for run in one.runs],
        [contrast for one in chosen for contrast in one.contrasts],
        "; or ".join(sorted({one.reason for one in chosen if one.reason})) or None,
        {testset: sorted(places) for testset, places in used.items()},
        (fmean(own for own, _ in missing), fmean(its for _, its in missing)) if missing else None,
    )
