"""Reading the cosines and distances that scoring has stored."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from canen_db.base.arrays import Floats
from canen_db.evaluate.change.distances import WordDistances
from canen_db.evaluate.change.metrics import PairDistances
from canen_db.evaluate.evidence.cohorts import CohortRun
from canen_db.store.database import Connection
from canen_db.store.sql_files import query

# By model id, lookup and test set: the cosine of each pair, or NaN if the model lacks a word.
Cosines = Mapping[tuple[int, str, str], Floats]


def cosines(con: Connection) -> Cosines:
    lists = _lists_by_key(con, "cosines")
    return {key: np.asarray(row.to_numpy(zero_copy_only=False)) for key, row in lists.items()}


class StoredDistances:
    """The test words' distances between the models of each comparison."""

    def __init__(self, con: Connection) -> None:
        scored = con.sql(query("evaluate/evidence/foci")).fetchall()
        self._foci = {(tuple(ids), lookup, name): foci for ids, lookup, name, foci in scored}
        self._distances = _lists_by_key(con, "distances")

    def scored_foci(self, comparison: Iterable[CohortRun], lookup: str, testset: str) -> set[str]:
        model_ids = tuple(sorted(run.model_id for run in comparison))
        return set(self._foci.get((model_ids, lookup, testset), ()))

    def within(self, comparison: Iterable[CohortRun], lookup: str) -> PairDistances:
        return self.among({run.group_name: run.model_id for run in comparison}, lookup)

    def among(self, models: Mapping[str, int], lookup: str) -> PairDistances:
        """Return the distances for each pair of groups, given the id of each group's model."""
        pairs = combinations(sorted(models), 2)
        return {(a, b): self._between(models[a], models[b], lookup) for a, b in pairs}

    def _between(self, a: int, b: int, lookup: str) -> dict[str, WordDistances]:
        # The table has the model with the lower id first.
        if (words := self._distances.get((min(a, b), max(a, b), lookup))) is None:
            return {}
        columns = (column.to_pylist() for column in words.flatten())
        return {
            word: WordDistances(distance, neighbours, (first, second) if a < b else (second, first))
            for word, distance, neighbours, first, second in zip(*columns, strict=True)
        }


def _lists_by_key(con: Connection, name: str) -> dict[Any, Any]:
    """Return the list in a query's last column, as an Arrow array, by the other columns' values."""
    *keys, lists = con.sql(query(f"evaluate/evidence/{name}")).to_arrow_table().columns
    rows = zip(*(key.to_pylist() for key in keys), strict=True)
    return {key: row.values for key, row in zip(rows, lists, strict=True)}
