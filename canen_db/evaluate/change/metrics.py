"""The metrics that rank words by how much their use in the focus group differs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from canen_db.base.arrays import Floats
from canen_db.evaluate.change.distances import WordDistances

# The names of two groups, in alphabetical order.
Pair = tuple[str, str]
# What one comparison's models give: for each pair of groups, the words that both models know.
PairDistances = Mapping[Pair, Mapping[str, WordDistances]]


@dataclass(frozen=True)
class Measurements:
    distances: dict[Pair, Floats]
    neighbour_distances: dict[Pair, Floats]
    # By group, in alphabetical order.
    log_frequencies: dict[str, Floats]

    @property
    def headline(self) -> str:
        """The metric by which filters are judged."""
        return "diff" if len(self.log_frequencies) > 2 else "avg"


def common_words(seeds: Sequence[PairDistances], words: Collection[str]) -> list[str]:
    """Return those of the words that every model knows."""
    return sorted(set(words).intersection(*(known for seed in seeds for known in seed.values())))


def averaged(seeds: Sequence[PairDistances], words: Sequence[str]) -> Measurements:
    """Return the mean measurements over seeds. Every model must know the words."""
    distances, neighbour_distances = {}, {}
    log_frequencies: dict[str, Floats] = {}
    for pair in seeds[0]:
        entries = [seed[pair][word] for seed in seeds for word in words]
        values = [(e.distance, e.neighbour_distance, *e.frequencies) for e in entries]
        means = np.array(values).reshape(len(seeds), len(words), 4).mean(axis=0).T
        distances[pair], neighbour_distances[pair] = means[:2]
        log_frequencies |= dict(zip(pair, np.log(means[2:]), strict=True))
    return Measurements(distances, neighbour_distances, log_frequencies)


def focus_metrics(distances: Mapping[Pair, Floats], focus: str) -> dict[str, Floats]:
    """Return the metrics of Milovanović (2023). `diff` and `ratio` need three groups or more.

    avg is the mean distance from the focus to the other groups. With B the mean distance among the
    other groups, diff = avg - B and ratio = avg / B.
    """
    avg = np.mean([values for pair, values in distances.items() if focus in pair], axis=0)
    among_others = [values for pair, values in distances.items() if focus not in pair]
    if not among_others:
        return {"avg": avg}
    baseline = np.mean(among_others, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {"avg": avg, "diff": avg - baseline, "ratio": avg / baseline}


def neighbours(measurements: Measurements, focus: str) -> Floats:
    """The headline metric on neighbour distances, which need no alignment."""
    return focus_metrics(measurements.neighbour_distances, focus)[measurements.headline]


def frequency(measurements: Measurements, focus: str) -> Floats:
    """A baseline: how far the focus's log frequency is from the mean of the other groups'."""
    logs = measurements.log_frequencies
    others = np.mean([values for group, values in logs.items() if group != focus], axis=0)
    return np.asarray(abs(logs[focus] - others))


def rarity(measurements: Measurements, focus: str) -> Floats:
    """A baseline: minus the mean log frequency, because rare words have the noisiest vectors."""
    return np.asarray(-np.mean(list(measurements.log_frequencies.values()), axis=0))


# The metrics that are scored besides `focus_metrics`. A higher value means more change. When you
# add a metric, raise scores.REVISION, so that models which already have scores are scored again.
METRICS: dict[str, Callable[[Measurements, str], Floats]] = {
    "neighbours": neighbours,
    "frequency": frequency,
    "rarity": rarity,
}
