"""Scoring the selections of a region on the pairs that all of them know."""

import re

from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.similarity_sets import SimilaritySets
from canen_db.evaluate.evidence.stored import Field, Run, grouped
from canen_db.evaluate.evidence.tiers import tiers
from canen_db.filters.expressions import parse_mix
from canen_db.stats import correlation

_FEWEST_PAIRS = 3
_RANDOM_SAMPLE = re.compile(r"all_tweets|sample\([^()]*\)")


def add(ledger: EvidenceRows, field: Field, suite: SimilaritySets) -> None:
    """The filters are one panel. The random samples, which make the learning curve, are another."""
    # A study may have scored its models on some sets only. They would narrow the pairs of all.
    by_sets = grouped(field.runs, suite.scored_on)
    if not (most := max(by_sets, key=len)):
        return
    for runs in grouped(by_sets[most], lambda run: run.region).values():
        panels = {"filters": [run for run in runs if not run.is_control]}
        if not field.study_id:
            panels["samples"] = [run for run in runs if _is_random_sample(run)]
        for panel, members in panels.items():
            if members:
                about = {"study_id": field.study_id, "lookup": field.lookup, "panel": panel}
                _add_tiers(ledger, suite, members, about)


def _is_random_sample(run: Run) -> bool:
    is_of_tweets = run.is_control and not parse_mix(run.filter).has_general
    return is_of_tweets or bool(_RANDOM_SAMPLE.fullmatch(run.filter))


def _add_tiers(
    ledger: EvidenceRows, suite: SimilaritySets, runs: list[Run], about: dict[str, object]
) -> None:
    selections = grouped(runs, lambda run: (run.filter, run.is_control, run.profile))
    known = {name: suite.known(seeds) for name, seeds in sorted(selections.items())}
    for tier, (names, shared) in enumerate(tiers(known), 1):
        members = [run for name in names for run in selections[name]]
        if not (parts := suite.parts(members, shared, _FEWEST_PAIRS)):
            return
        items_id = ledger.items_id({part.testset: part.in_set for part in parts})
        for part in parts:
            gold = suite.gold[part.in_suite]
            gold_ranks = correlation.ranks(gold)
            for run in members:
                cosines = suite.cosines(run)[part.in_suite]
                ledger.add(
                    "common_scores",
                    **about,
                    tier=tier,
                    model_id=run.model_id,
                    testset=part.testset.name,
                    spearman=correlation.pearson(correlation.ranks(cosines), gold_ranks),
                    pearson=correlation.pearson(cosines, gold),
                    n_pairs=len(gold),
                    items_id=items_id,
                )
