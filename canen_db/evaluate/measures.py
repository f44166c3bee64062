"""What is measured of test words in a group of regions, and the metrics that rank them by it.

Every array has one entry a word, and the words are in alphabetical order, which settles ties.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from canen_db.base.arrays import Floats

Pair = tuple[str, str]


@dataclass(frozen=True)
class WordDistances:
    """What is measured of one word between two regions."""

    distance: float
    neighbour_distance: float
    # The word's share of each region's tokens.
    frequencies: tuple[float, float]


@dataclass(frozen=True)
class Measures:
    distances: dict[Pair, Floats]
    neighbour_distances: dict[Pair, Floats]
    log_frequencies: dict[str, Floats]

    def pairwise(self) -> dict[str, Floats]:
        return {f"{a} vs {b}": values for (a, b), values in self.distances.items()}

    def metrics(self, focus: str) -> dict[str, Floats]:
        """Return the paper's metrics, one that needs no alignment, and two that need no vectors."""
        logs = self.log_frequencies
        controls = np.mean([values for region, values in logs.items() if region != focus], axis=0)
        return focus_metrics(self.distances, focus) | {
            "neighbours": focus_metrics(self.neighbour_distances, focus)[self.headline],
            "frequency": abs(logs[focus] - controls),
            "rarity": -np.mean(list(logs.values()), axis=0),
        }

    @property
    def headline(self) -> str:
        """The one metric by which filters are judged."""
        return "diff" if len(self.log_frequencies) > 2 else "avg"


# What one seed's models give: the words that both models of each pair of regions know.
Measured = Mapping[Pair, Mapping[str, WordDistances]]


def common_words(groups: Sequence[Measured], wanted: Collection[str]) -> list[str]:
    return sorted(set(wanted).intersection(*(found for one in groups for found in one.values())))


def averaged(groups: Sequence[Measured], words: Sequence[str]) -> Measures:
    """Return the mean of what each seed's models give. They must all know the words."""
    distances, neighbour_distances = {}, {}
    log_frequencies: dict[str, Floats] = {}
    for pair in groups[0]:
        found = [group[pair][word] for group in groups for word in words]
        values = [(one.distance, one.neighbour_distance, *one.frequencies) for one in found]
        means = np.array(values).reshape(len(groups), len(words), 4).mean(axis=0).T
        distances[pair], neighbour_distances[pair] = means[:2]
        log_frequencies |= dict(zip(pair, np.log(means[2:]), strict=True))
    return Measures(distances, neighbour_distances, log_frequencies)


def focus_metrics(distances: Mapping[Pair, Floats], focus: str) -> dict[str, Floats]:
    """Return avg, and also diff and ratio where there are two control regions or more."""
    avg = np.mean([values for pair, values in distances.items() if focus in pair], axis=0)
    among_controls = [values for pair, values in distances.items() if focus not in pair]
    if not among_controls:
        return {"avg": avg}
    baseline = np.mean(among_controls, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {"avg": avg, "diff": avg - baseline, "ratio": avg / baseline}
