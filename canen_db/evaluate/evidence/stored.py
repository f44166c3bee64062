"""The current runs and their stored scores, in the groups within which they are compared."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np

from canen_db.base.arrays import Floats
from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.evaluate import testsets
from canen_db.evaluate.measures import Measured, WordDistances
from canen_db.evaluate.testset_files import KINDS
from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection
from canen_db.store.rows import column, records
from canen_db.store.sql_files import query

Thing = TypeVar("Thing")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Run:
    """A row of internal.scoped_runs. A control has the name of the filter that it matches."""

    study_id: int
    model_id: int
    embedding_id: int | None
    filter: str
    is_control: bool
    region: str
    profile: str
    engine: str
    settings: str
    seed: int
    reason: str | None
    # For a control, the SQL that drew its tweets.
    draw: str | None
    n_tokens: int
    n_tokens_before_min_count: int


@dataclass(frozen=True)
class Field:
    """Runs that may be compared: one study's, or with a study_id of 0 all, trained in one way."""

    study_id: int
    engine: str
    settings: str
    lookup: str
    # None is every focus that was scored.
    focus: str | None
    runs: list[Run]
    # The change sets, and the similarity sets that means count.
    sets: list[Testset]

    @property
    def labels(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("study_id", "engine", "settings", "lookup")}

    @property
    def placed_runs(self) -> list[Run]:
        return [run for run in self.runs if run.region not in (POOLED, UNKNOWN)]

    @property
    def groups(self) -> list[list[Run]]:
        """The models that differ only in their region."""
        trained = (run for run in self.placed_runs if run.embedding_id)
        return list(
            grouped(trained, lambda r: (r.filter, r.is_control, r.profile, r.seed)).values()
        )


def fields(con: Connection) -> Iterator[Field]:
    sets = {one.name: one for kind in KINDS for one in testsets.stored(con, kind)}
    runs = (Run(**row) for row in records(con, query("evaluate/evidence/runs")))
    alike = grouped(runs, lambda run: (run.study_id, run.engine, run.settings))
    for (study_id, engine, settings), own in alike.items():
        names = column(con, query("evaluate/evidence/testsets"), [study_id])
        for lookup, focus in con.execute(query("evaluate/evidence/lookups"), [study_id]).fetchall():
            yield Field(study_id, engine, settings, lookup, focus, own, [sets[n] for n in names])


def cosines(con: Connection) -> dict[tuple[int, str, str], Floats]:
    """Return a model's cosine for each pair, NaN if it has none, by its id, lookup and test set."""
    table = con.sql(query("evaluate/evidence/cosines")).to_arrow_table()
    keys = zip(
        *(table[name].to_pylist() for name in ("model_id", "lookup", "testset")), strict=True
    )
    lists = (one.values.to_numpy(zero_copy_only=False) for one in table["cosines"])
    return {key: np.asarray(values) for key, values in zip(keys, lists, strict=True)}


class Distances:
    """What was measured between the regions of each group of models that has change scores."""

    def __init__(self, con: Connection) -> None:
        scored = con.sql(query("evaluate/evidence/foci")).fetchall()
        self._foci = {(tuple(ids), lookup, name): foci for ids, lookup, name, foci in scored}
        table = con.sql(query("evaluate/evidence/distances")).to_arrow_table()
        keys = zip(*(table[n].to_pylist() for n in ("model_a", "model_b", "lookup")), strict=True)
        self._measured = dict(zip(keys, table["measured"], strict=True))

    def foci(self, group: Iterable[Run], lookup: str, testset: str) -> set[str]:
        ids = tuple(sorted(run.model_id for run in group))
        return set(self._foci.get((ids, lookup, testset), ()))

    def of(self, group: Iterable[Run], lookup: str) -> Measured:
        return self.among({run.region: run.model_id for run in group}, lookup)

    def among(self, models: Mapping[str, int], lookup: str) -> Measured:
        """Return the distances between each two regions, given the id of each one's model."""
        pairs = combinations(sorted(models), 2)
        return {(a, b): self._between(models[a], models[b], lookup) for a, b in pairs}

    def _between(self, a: int, b: int, lookup: str) -> dict[str, WordDistances]:
        if (found := self._measured.get((min(a, b), max(a, b), lookup))) is None:
            return {}
        columns = (one.to_pylist() for one in found.values.flatten())
        return {
            word: WordDistances(distance, neighbours, (lower, higher) if a < b else (higher, lower))
            for word, distance, neighbours, lower, higher in zip(*columns, strict=True)
        }


def grouped(things: Iterable[Thing], key: Callable[[Thing], Key]) -> dict[Key, list[Thing]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)
