"""Scoring the models of a group on the pairs that all of them know.

Selections are scored in tiers, so that a tiny selection cannot shrink the pairs of all the others.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from canen_db.base.arrays import Bools
from canen_db.evaluate.evidence.cohorts import Cohort, CohortRun, Key, grouped
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.similarity_sets import SimilaritySets
from canen_db.stats.correlation import pearson, ranks

_MIN_PAIRS = 3


def add(rows: EvidenceRows, cohort: Cohort, sets: SimilaritySets) -> None:
    """Score two panels separately: the filters, and the random samples of the learning curve."""
    # Models that a study scored on fewer sets are left out, or all would lose those sets' pairs.
    runs_by_sets = grouped(cohort.runs, sets.scored_on)
    if not (most_sets := max(runs_by_sets, key=len)):
        return
    for runs in grouped(runs_by_sets[most_sets], lambda run: run.group_name).values():
        panels = {
            "filters": [run for run in runs if not run.is_control],
            "samples": [run for run in runs if run.is_in_learning_curve],
        }
        for panel, members in panels.items():
            for row in _tier_rows(rows, sets, members) if members else ():
                rows.add("common_scores", cohort.columns | {"panel": panel} | row)


def _tier_rows(
    rows: EvidenceRows, sets: SimilaritySets, runs: list[CohortRun]
) -> Iterator[dict[str, object]]:
    # This order settles ties between selections that know equally many pairs.
    runs = sorted(runs, key=lambda run: (run.filter, run.is_control, run.profile))
    selections = grouped(runs, lambda run: (run.selection, run.is_control))
    known = {key: sets.known(seeds) for key, seeds in selections.items()}
    for tier, (keys, common) in enumerate(tiers(known), 1):
        members = [run for key in keys for run in selections[key]]
        if not (chosen := sets.scorable(members, common, _MIN_PAIRS)):
            return
        items_id = rows.items_id(chosen)
        for testset, pairs in chosen.items():
            gold, cosines = sets.gold[testset][pairs], sets.cosines(members, testset)[:, pairs]
            gold_ranks = ranks(gold)
            for run, values in zip(members, cosines, strict=True):
                yield {
                    "tier": tier,
                    "model_id": run.model_id,
                    "testset": testset.name,
                    "spearman": pearson(ranks(values), gold_ranks),
                    "pearson": pearson(values, gold),
                    "n_pairs": len(pairs),
                    "items_id": items_id,
                }


def tiers(known: Mapping[Key, Bools]) -> Iterator[tuple[list[Key], Bools]]:
    """Yield each tier's selections and common pairs, given the pairs that each selection knows.

    Selections join a tier in order of how many of the common pairs they know. Let m be that number
    for the first. A selection joins if at least m/2 pairs stay common, and otherwise waits for the
    next tier, which starts from this tier's selections and pairs.
    """
    members: list[Key] = []
    waiting = list(known)
    common = np.ones_like(known[waiting[0]])
    while waiting:
        counts = {name: np.count_nonzero(common & known[name]) for name in waiting}
        if not (max_count := max(counts.values())):
            return
        for name in sorted(waiting, key=counts.__getitem__, reverse=True):
            if 2 * np.count_nonzero(common & known[name]) >= max_count:
                common = common & known[name]
                members.append(name)
                waiting.remove(name)
        yield list(members), common
