"""Filling change_distances and change_scores."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from canen_db.base.wording import listed
from canen_db.evaluate import alignment, change, measures, neighbours
from canen_db.evaluate.alignment import Centred
from canen_db.evaluate.batched_commits import work_through
from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.measures import Measured, Pair, WordDistances
from canen_db.evaluate.scope import ScoringRequest
from canen_db.evaluate.testsets import Testset
from canen_db.models.vectors import read_embeddings
from canen_db.store.database import Connection, Database
from canen_db.store.rows import insert_rows, records
from canen_db.store.sql_files import query

# A group's model ids, a focus region, and a test set's name and stamp.
_Task = tuple[tuple[int, ...], str, str, str]


@dataclass(frozen=True)
class _Group:
    """The models that differ only in their region."""

    filter: str
    is_control: bool
    profile: str
    engine: str
    n_dimensions: int
    # The id of each region's model, in order of region.
    models: dict[str, int]

    @property
    def model_ids(self) -> list[int]:
        return sorted(self.models.values())


@dataclass(frozen=True)
class _Compared:
    by_word: dict[str, WordDistances]
    # The number of words on which the two models were aligned.
    n_shared: int


_Distances = dict[Pair, _Compared]


def score_all(db: Database, scope: ScoringRequest) -> None:
    """Compare each group of current models on each change set, with one focus or each in turn."""
    with db.read() as con:
        if not (sets := scope.sets(con, "change")):
            return
        lookup = Lookup(sets, scope.as_typed)
        groups = _comparable(con, scope)
        scored = _scored(con, lookup)
    lookup.store_forms(db)

    def tasks(group: _Group) -> dict[_Task, Testset]:
        foci = [scope.focus] if scope.focus else group.models
        ids = tuple(group.model_ids)
        return {(ids, focus, one.name, one.stamp): one for focus in foci for one in sets}

    def compute(con: Connection, group: _Group) -> _Distances:
        found = read_embeddings(con, group.model_ids)
        models = {region: Centred(found[key]) for region, key in group.models.items()}
        return {
            (a, b): _compare(models[a], models[b], lookup.forms(group.profile))
            for a, b in combinations(models, 2)
        }

    too_small = set()

    def store(con: Connection, done: list[tuple[_Group, _Distances]]) -> None:
        scored, rows = _scored(con, lookup), []
        _store_distances(con, done, lookup)
        for group, distances in done:
            for task, testset in tasks(group).items():
                if task not in scored:
                    measured = {pair: found.by_word for pair, found in distances.items()}
                    rows += score_rows(group.models, task[1], testset, measured, lookup.name)
            n_shared = min(found.n_shared for found in distances.values())
            if n_shared <= group.n_dimensions and not group.is_control:
                too_small.add(group.filter)
        insert_rows(con, "change_scores", rows)

    waiting = [group for group in groups if tasks(group).keys() - scored]
    work_through(db, "Semantic change", waiting, compute, store)
    if too_small:
        db.console.warn(
            "Two regions share too few words to align, no more than the dimensions, so distances "
            f"mean little under: {listed(sorted(too_small))}."
        )


def _compare(a: Centred, b: Centred, forms: dict[str, str]) -> _Compared:
    aligned = alignment.distances(a, b, forms)
    unaligned = neighbours.distances(a.model, b.model, forms)
    in_a, in_b = a.model.frequencies(forms), b.model.frequencies(forms)
    by_word = {
        word: WordDistances(distance, unaligned[word], (in_a[word], in_b[word]))
        for word, distance in aligned.by_word.items()
    }
    return _Compared(by_word, aligned.n_shared)


def _comparable(con: Connection, scope: ScoringRequest) -> list[_Group]:
    rows = records(con, query("evaluate/groups"))
    return [
        group
        for group in (_Group(models=dict(row.pop("models")), **row) for row in rows)
        if scope.covers(group.model_ids)
        and len(group.models) > 1
        and scope.focus in (None, *group.models)
    ]


def _scored(con: Connection, lookup: Lookup) -> set[_Task]:
    rows = con.execute(
        "select distinct model_ids, focus, testset, testset_stamp from internal.change_scores "
        "where lookup = ?",
        [lookup.name],
    )
    return {(tuple(ids), focus, name, stamp) for ids, focus, name, stamp in rows.fetchall()}


def _store_distances(
    con: Connection, done: list[tuple[_Group, _Distances]], lookup: Lookup
) -> None:
    rows = []
    for group, distances in done:
        for pair, found in distances.items():
            ids = [group.models[region] for region in pair]
            for word, one in found.by_word.items():
                (a, in_a), (b, in_b) = sorted(zip(ids, one.frequencies, strict=True))
                measured = (one.distance, one.neighbour_distance, in_a, in_b)
                rows.append((word, a, b, *measured, lookup.name, found.n_shared))
    if rows:
        names = con.sql("from internal.change_distances limit 0").columns
        con.register("distances", pl.DataFrame(rows, schema=names, orient="row").to_arrow())
        con.execute(query("evaluate/insert_distances"))


def score_rows(
    models: dict[str, int], focus: str, testset: Testset, distances: Measured, lookup: str
) -> list[dict[str, object]]:
    """Return the rows of change_scores for the models of some regions, in order of region."""
    gold = {item.word: item.gold for item in testset.items}
    measured = [distances]
    words = measures.common_words(measured, gold)
    answers = np.array([gold[word] for word in words])
    scores = change.score(measures.averaged(measured, words), focus, answers, testset.is_graded)
    about = {
        "model_ids": sorted(models.values()),
        "focus": focus,
        "controls": ", ".join(region for region in models if region != focus),
        "testset": testset.name,
        "testset_stamp": testset.stamp,
        "lookup": lookup,
        "revision": change.REVISION,
        "n_words": len(words),
        "n_missing": len(gold) - len(words),
    }
    return [about | score.row() for score in scores]
