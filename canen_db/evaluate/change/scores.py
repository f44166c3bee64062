"""How well a metric's ranking finds the words that a test set says have changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Bools, Floats
from canen_db.evaluate.change import metrics
from canen_db.evaluate.change.metrics import Pair, PairDistances
from canen_db.evaluate.testsets import Testset
from canen_db.stats import significance
from canen_db.stats.correlation import spearman

# A row of a table of scores. A column that it leaves out is null.
Row = dict[str, Any]

N_FOLDS = 10
# Raise this with any change that gives different scores from the same models.
REVISION = 2


def comparison_rows(
    seeds: Sequence[PairDistances], foci: Iterable[str], testset: Testset
) -> Iterator[Row]:
    """Yield a row for each focus and metric, from distances that are averaged over the seeds."""
    words = metrics.common_words(seeds, testset.gold)
    gold = np.array([testset.gold[word] for word in words])
    means = metrics.averaged(seeds, words)
    pair_rows = score_pairs(means.distances, gold, testset.is_graded)
    for focus in foci:
        rankings = metrics.focus_metrics(means.distances, focus)
        rankings |= {name: metric(means, focus) for name, metric in metrics.METRICS.items()}
        rows = [score(name, values, gold, testset.is_graded) for name, values in rankings.items()]
        others = ", ".join(group for group in means.log_frequencies if group != focus)
        for row in pair_rows + rows:
            yield _shared_columns(testset, words) | {"focus": focus, "controls": others} | row


def ranking_row(metric: str, values: Mapping[str, float], testset: Testset) -> Row:
    """Return the row of a single ranking, given the value of each word that it has."""
    words = sorted(values.keys() & testset.gold.keys())
    ranking, gold = (
        np.array([source[word] for word in words]) for source in (values, testset.gold)
    )
    return _shared_columns(testset, words) | score(metric, ranking, gold, testset.is_graded)


def _shared_columns(testset: Testset, words: Sequence[str]) -> Row:
    n_missing = len(testset.gold) - len(words)
    return testset.key | {"n_words": len(words), "n_missing": n_missing, "is_tuned": False}


def score(metric: str, values: Floats, gold: Floats, is_graded: bool) -> Row:
    """Score by Spearman's correlation, or by the accuracy of calling the top half changed."""
    row: Row = {"metric": metric, "split": None if is_graded else len(gold) // 2}
    if not can_score(values, gold):
        return row
    if not is_graded:
        predicted, actual = top_half(values), gold == 1
        row["accuracy"] = float(np.mean(predicted == actual))
        return row | vars(significance.of_accuracy(values, predicted, actual))
    if (rho := spearman(values, gold)) is None:
        return row
    return row | {"spearman": rho} | vars(significance.of_spearman(rho, len(gold)))


def score_pairs(distances: Mapping[Pair, Floats], gold: Floats, is_graded: bool) -> list[Row]:
    """Return the rows that need no focus: each pair of groups, their mean, and the best split."""
    rows: list[Row] = [
        score(" vs ".join(pair), values, gold, is_graded) | {"pair": pair}
        for pair, values in distances.items()
    ]
    measure = "spearman" if is_graded else "accuracy"
    is_defined = all(measure in row for row in rows)
    mean = sum(row[measure] for row in rows) / len(rows) if is_defined else None
    rows.append({"metric": "pair_mean", measure: mean, "split": rows[0]["split"]})
    if is_graded or not is_defined:
        return rows

    changed = gold == 1
    n_correct = {pair: n_correct_by_cut(values, changed) for pair, values in distances.items()}
    total = np.sum(list(n_correct.values()), axis=0)
    cut = best_split(total)
    tuned = {"split": cut, "is_tuned": True}
    for pair, counts in n_correct.items():
        metric = f"best_split_tuned: {' vs '.join(pair)}"
        rows.append(tuned | {"metric": metric, "pair": pair, "accuracy": counts[cut] / len(gold)})
    return [
        *rows,
        tuned | {"metric": "best_split_tuned", "accuracy": total[cut] / len(gold) / len(distances)},
        {"metric": "best_split_cv", "accuracy": cross_validated(list(distances.values()), changed)},
    ]


def can_score(values: Floats, gold: Floats) -> bool:
    """A score needs values that are all defined and not constant, and more than one answer."""
    return len(set(values)) > 1 and not np.isnan(values).any() and len(set(gold)) > 1


def top_half(values: Floats) -> Bools:
    return np.argsort(np.argsort(-values, kind="stable")) < len(values) // 2


def n_correct_by_cut(values: Floats, changed: Bools) -> NDArray[np.int64]:
    """Return how many words are classified correctly if the top 0, 1, ... n are called changed."""
    hits = np.concatenate([[0], np.cumsum(changed[np.argsort(-values, kind="stable")])])
    false_alarms = np.arange(len(hits)) - hits
    return np.asarray(hits + np.sum(~changed) - false_alarms, dtype=np.int64)


def best_split(n_correct: NDArray[np.int64]) -> int:
    """Return the cut with the most correct words. A tie goes to the cut nearest the middle."""
    best = np.flatnonzero(n_correct == n_correct.max())
    return int(best[np.argmin(abs(best - (len(n_correct) - 1) // 2))])


def cross_validated(rankings: Sequence[Floats], changed: Bools) -> float | None:
    """Return the mean accuracy of the best split under stratified cross-validation."""
    if len(changed) < N_FOLDS:
        return None
    folds = np.argsort(np.argsort(changed, kind="stable")) % N_FOLDS
    n_correct = 0
    for held_out in (folds == fold for fold in range(N_FOLDS)):
        rest = ~held_out
        by_cut = [n_correct_by_cut(values[rest], changed[rest]) for values in rankings]
        cut = best_split(np.sum(by_cut, axis=0))
        for values in rankings:
            # The cut 0 calls no word changed, and the cut n calls every word changed.
            descending = np.concatenate([[np.inf], np.sort(values[rest])[::-1], [-np.inf]])
            threshold = descending[cut : cut + 2].mean()
            n_correct += int(np.sum((values[held_out] > threshold) == changed[held_out]))
    return n_correct / len(changed) / len(rankings)
