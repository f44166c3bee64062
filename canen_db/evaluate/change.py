"""Semantic change: how well distances between regions pick out the words known to differ.

Every array has one entry a test word, and the words are in alphabetical order, which settles ties.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats
from canen_db.evaluate.measures import Measures
from canen_db.stats import significance
from canen_db.stats.correlation import spearman
from canen_db.stats.significance import Chance

Bools = NDArray[np.bool_]

N_FOLDS = 10
# Raise this with any change that gives other scores from the same models.
REVISION = 2


@dataclass(frozen=True)
class ChangeScore:
    metric: str
    accuracy: float | None = None
    spearman: float | None = None
    split: int | None = None
    is_tuned: bool = False
    chance: Chance = field(default_factory=Chance)

    def row(self) -> dict[str, object]:
        return {k: v for k, v in vars(self).items() if k != "chance"} | vars(self.chance)


def score(measures: Measures, focus: str, gold: Floats, is_graded: bool) -> list[ChangeScore]:
    """Score each pair of regions, their mean, the focus region's metrics and the best split."""
    pairwise = measures.pairwise()
    metrics = pairwise | measures.metrics(focus)
    scores = [score_one(*metric, gold, is_graded) for metric in metrics.items()]
    of_pairs = scores[: len(pairwise)]
    if is_graded:
        return [*scores, ChangeScore("pair_mean", spearman=_mean([s.spearman for s in of_pairs]))]
    mean = _mean([s.accuracy for s in of_pairs])
    scores.append(ChangeScore("pair_mean", mean, split=len(gold) // 2))
    return scores if mean is None else scores + _best_splits(pairwise, gold == 1)


def score_one(metric: str, values: Floats, gold: Floats, is_graded: bool) -> ChangeScore:
    return (_graded if is_graded else _classed)(metric, values, gold)


def can_score(values: Floats, gold: Floats) -> bool:
    """A metric that is constant, or undefined for a word, ranks nothing. Nor does one class."""
    return len(set(values)) > 1 and not np.isnan(values).any() and len(set(gold)) > 1


def top_half(values: Floats) -> Bools:
    return np.argsort(np.argsort(-values, kind="stable")) < len(values) // 2


def n_right(values: Floats, changed: Bools) -> NDArray[np.int64]:
    """Return how many words are classed rightly when the top 0, 1, ... n are called changed."""
    hits = np.concatenate([[0], np.cumsum(changed[np.argsort(-values, kind="stable")])])
    false_alarms = np.arange(len(hits)) - hits
    return np.asarray(hits + np.sum(~changed) - false_alarms, dtype=np.int64)


def best_split(right: NDArray[np.int64]) -> int:
    """Return the cut, from 0 to n, that gets most words right; of equals, the most central."""
    best = np.flatnonzero(right == right.max())
    return int(best[np.argmin(abs(best - (len(right) - 1) // 2))])


def cross_validated(rankings: Sequence[Floats], changed: Bools) -> float | None:
    """Return the mean accuracy when each word is classed by the best split of other words.

    Each class's words are dealt out to the folds in turn.
    """
    if len(changed) < N_FOLDS:
        return None
    folds = np.argsort(np.argsort(changed, kind="stable")) % N_FOLDS
    n_correct = 0
    for held_out in (folds == fold for fold in range(N_FOLDS)):
        rest = ~held_out
        cut = best_split(np.sum([n_right(one[rest], changed[rest]) for one in rankings], axis=0))
        for values in rankings:
            # The cut 0 calls no word changed, and the cut n calls every word changed.
            descending = np.concatenate([[np.inf], np.sort(values[rest])[::-1], [-np.inf]])
            threshold = descending[cut : cut + 2].mean()
            n_correct += int(np.sum((values[held_out] > threshold) == changed[held_out]))
    return n_correct / len(changed) / len(rankings)


def _graded(metric: str, values: Floats, gold: Floats) -> ChangeScore:
    if not can_score(values, gold) or (rho := spearman(values, gold)) is None:
        return ChangeScore(metric)
    return ChangeScore(metric, spearman=rho, chance=significance.of_spearman(rho, len(gold)))


def _classed(metric: str, values: Floats, gold: Floats) -> ChangeScore:
    half = len(gold) // 2
    if not can_score(values, gold):
        return ChangeScore(metric, split=half)
    called, changed = top_half(values), gold == 1
    accuracy = float(np.mean(called == changed))
    return ChangeScore(
        metric, accuracy, split=half, chance=significance.of_classes(values, called, changed)
    )


def _best_splits(pairwise: dict[str, Floats], changed: Bools) -> list[ChangeScore]:
    right = {name: n_right(values, changed) for name, values in pairwise.items()}
    total = np.sum(list(right.values()), axis=0)
    cut, n = best_split(total), len(changed)
    tuned = {f"best_split_tuned: {name}": counts[cut] / n for name, counts in right.items()}
    tuned["best_split_tuned"] = total[cut] / n / len(pairwise)
    return [
        *(ChangeScore(name, float(one), split=cut, is_tuned=True) for name, one in tuned.items()),
        ChangeScore("best_split_cv", cross_validated(list(pairwise.values()), changed)),
    ]


def _mean(scores: list[float | None]) -> float | None:
    defined = [one for one in scores if one is not None]
    return sum(defined) / len(scores) if len(defined) == len(scores) else None
