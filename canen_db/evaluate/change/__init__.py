"""Semantic change between groups: from word distances, through metrics, to scores.

Every array has one entry for each test word, in alphabetical order. That order breaks ties.
"""

from types import SimpleNamespace
from typing import Any

from canen_db.evaluate.change import metrics, scores
from canen_db.evaluate.change.scores import can_score, top_half

__all__ = ["can_score", "score", "top_half"]


def score(means: metrics.Measurements, focus: str, gold: Any, is_graded: bool) -> list[Any]:
    rankings = metrics.focus_metrics(means.distances, focus)
    rankings |= {name: metric(means, focus) for name, metric in metrics.METRICS.items()}
    rows = scores.score_pairs(means.distances, gold, is_graded)
    rows += [scores.score(name, values, gold, is_graded) for name, values in rankings.items()]
    return [SimpleNamespace(row=({"is_tuned": False} | row).copy) for row in rows]
