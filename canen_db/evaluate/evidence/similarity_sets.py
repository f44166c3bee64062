"""Similarity sets that are averaged together, with each model's cosines for their pairs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Floats
from canen_db.evaluate.evidence.stored import Run
from canen_db.evaluate.evidence.tiers import Mask
from canen_db.evaluate.testsets import Testset
from canen_db.stats import influence


@dataclass(frozen=True)
class Part:
    """Some pairs of one set: their places in the set, and in the suite."""

    testset: Testset
    in_set: NDArray[np.int64]
    in_suite: NDArray[np.int64]


class SimilaritySets:
    """The sets' pairs lie end to end."""

    def __init__(
        self, sets: Sequence[Testset], lookup: str, stored: Mapping[tuple[int, str, str], Floats]
    ) -> None:
        self.sets, self._lookup, self._stored = sets, lookup, stored
        pairs = [(item.word, str(item.other_word)) for one in sets for item in one.items]
        self.gold = np.array([item.gold for one in sets for item in one.items])
        self.items = influence.Items(pairs)
        self._places = self.items.places(pairs)
        self._starts = np.cumsum([0, *(len(one.items) for one in sets)]).tolist()

    def scored_on(self, run: Run) -> tuple[str, ...]:
        names = (one.name for one in self.sets)
        return tuple(name for name in names if (run.model_id, self._lookup, name) in self._stored)

    def cosines(self, run: Run) -> Floats:
        found = (self._stored.get((run.model_id, self._lookup, one.name)) for one in self.sets)
        return np.concatenate(
            [
                np.full(len(one.items), np.nan) if own is None else own
                for one, own in zip(self.sets, found, strict=True)
            ]
        )

    def known(self, runs: Iterable[Run]) -> Mask:
        """Return the pairs that all these models know."""
        return np.asarray(np.all([~np.isnan(self.cosines(run)) for run in runs], axis=0))

    def parts(self, runs: Iterable[Run], shared: Mask, fewest: int) -> list[Part]:
        """Return the shared pairs of each set on which every model has a correlation."""
        lists = [self.gold, *map(self.cosines, runs)]
        parts = []
        for one, start in zip(self.sets, self._starts, strict=False):
            places = np.flatnonzero(shared[start : start + len(one.items)])
            if len(places) >= fewest and all(np.ptp(values[start + places]) for values in lists):
                parts.append(Part(one, places, start + places))
        return parts

    def spearman(self, run: Run, parts: Sequence[Part]) -> tuple[float, Floats]:
        """Return a model's mean over the parts, and the influence of each of `items` on it."""
        cosines, total, influences = self.cosines(run), 0.0, np.zeros(len(self.items))
        for part in parts:
            rho, own = influence.of_spearman(cosines[part.in_suite], self.gold[part.in_suite])
            total += rho
            np.add.at(influences, self._places[part.in_suite], own)
        return total / len(parts), influences / len(parts)

    def missing_pct(self, runs: Iterable[Run], parts: Sequence[Part]) -> float:
        """Return the models' mean share of unknown pairs in these parts' sets."""
        lists = (
            self._stored[r.model_id, self._lookup, p.testset.name] for r in runs for p in parts
        )
        return 100 * float(np.mean([np.isnan(values).mean() for values in lists]))
