"""Semantic change: how well distances between regions pick out the words known to differ.

Every array has one entry a test word, and the words are in alphabetical order, which settles ties.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from canen_db.evaluate.statistics import Floats, spearman

Pair = tuple[str, str]


@dataclass(frozen=True)
class ChangeScore:
    metric: str
    accuracy: float | None = None
    spearman: float | None = None
    split: int | None = None
    is_tuned: bool = False


def focus_metrics(distances: Mapping[Pair, Floats], focus: str) -> dict[str, Floats]:
    """Return avg, and also diff and ratio where there are two control regions or more."""
    avg = np.mean([values for pair, values in distances.items() if focus in pair], axis=0)
    among_controls = [values for pair, values in distances.items() if focus not in pair]
    if not among_controls:
        return {"avg": avg}
    baseline = np.mean(among_controls, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {"avg": avg, "diff": avg - baseline, "ratio": avg / baseline}


def n_right(values: Floats, changed: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Return how many words are classed rightly when the top 0, 1, ... n are called changed."""
    hits = np.concatenate([[0], np.cumsum(changed[np.argsort(-values, kind="stable")])])
    false_alarms = np.arange(len(hits)) - hits
    return np.asarray(hits + np.sum(~changed) - false_alarms, dtype=np.int64)


def best_split(right: NDArray[np.int64]) -> int:
    """Return the cut between two words that gets most right; of equals, the most central."""
    n = len(right) - 1
    return min(range(1, n), key=lambda cut: (-right[cut], abs(cut - n // 2)))


def score(
    distances: Mapping[Pair, Floats], focus: str, gold: Floats, is_graded: bool
) -> list[ChangeScore]:
    """Score each pair of regions, their mean, the focus region's metrics and the best split."""
    pairwise = {f"{a} vs {b}": values for (a, b), values in distances.items()}
    metrics = pairwise | focus_metrics(distances, focus)
    # A metric that is the same for every word, or undefined for one, ranks nothing.
    ranking = {name: values for name, values in metrics.items() if _ranks(values)}
    if is_graded:
        rho = {name: spearman(values, gold) for name, values in ranking.items()}
        rho["pair_mean"] = _mean([rho.get(name) for name in pairwise])
        return [ChangeScore(name, spearman=rho.get(name)) for name in (*metrics, "pair_mean")]

    n, half = len(gold), len(gold) // 2
    # With one class left, accuracy is one half whatever the ranking.
    both_classes = len(set(gold)) == 2
    right = {name: n_right(values, gold == 1) for name, values in ranking.items() if both_classes}
    accuracy: dict[str, float | None] = {
        name: float(counts[half] / n) for name, counts in right.items()
    }
    accuracy["pair_mean"] = _mean([accuracy.get(name) for name in pairwise])
    scores = [ChangeScore(name, accuracy.get(name), split=half) for name in (*metrics, "pair_mean")]
    if accuracy["pair_mean"] is not None:
        total = np.sum([right[name] for name in pairwise], axis=0)
        cut = best_split(total)
        tuned = {f"best_split_tuned: {name}": right[name][cut] / n for name in pairwise}
        tuned["best_split_tuned"] = total[cut] / n / len(pairwise)
        scores += [
            ChangeScore(name, float(share), split=cut, is_tuned=True)
            for name, share in tuned.items()
        ]
    return scores


def _ranks(values: Floats) -> bool:
    return len(set(values)) > 1 and not np.isnan(values).any()


def _mean(scores: list[float | None]) -> float | None:
    defined = [one for one in scores if one is not None]
    return sum(defined) / len(scores) if len(defined) == len(scores) else None
