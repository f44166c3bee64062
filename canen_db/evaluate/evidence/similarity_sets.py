"""Similarity sets that are averaged together, with each model's cosines for their pairs."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from canen_db.base.arrays import Bools, Floats, Positions
from canen_db.evaluate.evidence.cohorts import CohortRun
from canen_db.evaluate.evidence.stored import Cosines
from canen_db.evaluate.testsets import Testset
from canen_db.stats import influence

# Some pairs of each test set, by their indices in that set.
ChosenPairs = Mapping[Testset, Positions]


class SimilaritySets:
    """A mask of pairs has an entry for each pair of the first set, then of the second, etc."""

    def __init__(self, testsets: Sequence[Testset], lookup: str, cosines: Cosines) -> None:
        self.testsets, self._lookup, self._cosines = testsets, lookup, cosines
        pairs = {s: [(item.word, str(item.other_word)) for item in s.items] for s in testsets}
        self.gold = {s: np.array([item.gold for item in s.items]) for s in testsets}
        self.items = influence.Items(pair for testset in testsets for pair in pairs[testset])
        self._item_indices = {s: self.items.places(pairs[s]) for s in testsets}

    def scored_on(self, run: CohortRun) -> tuple[Testset, ...]:
        return tuple(
            s for s in self.testsets if (run.model_id, self._lookup, s.name) in self._cosines
        )

    def cosines(self, runs: Iterable[CohortRun], testset: Testset) -> Floats:
        """Return a row for each model. It is all NaN if the model has no score on the set."""
        unscored = np.full(len(testset.items), np.nan)
        keys = ((run.model_id, self._lookup, testset.name) for run in runs)
        return np.array([self._cosines.get(key, unscored) for key in keys])

    def known(self, runs: Sequence[CohortRun]) -> Bools:
        """Return the pairs that all these models know."""
        cosines = np.hstack([self.cosines(runs, testset) for testset in self.testsets])
        return np.asarray(~np.isnan(cosines).any(axis=0))

    def scorable(self, runs: Sequence[CohortRun], common: Bools, min_pairs: int) -> ChosenPairs:
        """Return the common pairs of each set on which every model's correlation is defined."""
        ends = np.cumsum([len(testset.items) for testset in self.testsets])
        chosen = {}
        for testset, mask in zip(self.testsets, np.split(common, ends[:-1]), strict=True):
            values = np.vstack([self.gold[testset], self.cosines(runs, testset)])[:, mask]
            if mask.sum() >= min_pairs and np.ptp(values, axis=1).all():
                chosen[testset] = np.flatnonzero(mask)
        return chosen

    def spearman(self, run: CohortRun, chosen: ChosenPairs) -> tuple[float, Floats]:
        """Return a model's mean correlation over the sets, and each of `items`' influence on it."""
        total, influences = 0.0, np.zeros(len(self.items))
        for testset, pairs in chosen.items():
            cosines = self.cosines([run], testset)[0, pairs]
            rho, pair_influences = influence.of_spearman(cosines, self.gold[testset][pairs])
            total += rho
            np.add.at(influences, self._item_indices[testset][pairs], pair_influences)
        return total / len(chosen), influences / len(chosen)

    def missing_pct(self, runs: Sequence[CohortRun], testsets: Iterable[Testset]) -> float:
        """Return the percentage of pairs with an unknown word, averaged over models and sets."""
        return 100 * float(np.mean([np.isnan(self.cosines(runs, s)).mean() for s in testsets]))
