"""Filling change_distances and change_scores."""

from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
import polars as pl

from canen_db.errors import listed
from canen_db.evaluate import alignment, change
from canen_db.evaluate.alignment import Centred, Distances
from canen_db.evaluate.change import Pair
from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.scope import Scope
from canen_db.evaluate.spells import work_through
from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection, Database, insert_frame
from canen_db.store.sql_files import query
from canen_db.train.models import read_embedding

# A group's model ids, a focus region, and a test set's name and stamp.
_Task = tuple[tuple[int, ...], str, str, str]


@dataclass(frozen=True)
class _Group:
    """The models that differ only in their region."""

    filter: str
    profile: str
    engine: str
    n_dimensions: int
    # The id of each region's model, in order of region.
    models: dict[str, int]

    @property
    def model_ids(self) -> list[int]:
        return sorted(self.models.values())


def score_all(db: Database, scope: Scope) -> None:
    """Compare each group of current models on each change set, with one focus or each in turn."""
    with db.read() as con:
        if not (sets := scope.sets(con, "change")):
            return
        lookup = Lookup(sets, scope.as_typed)
        groups = _comparable(db, con, scope)
        scored = _scored(con, lookup)
    lookup.store_forms(db)

    def tasks(group: _Group) -> dict[_Task, Testset]:
        foci = [scope.focus] if scope.focus else group.models
        ids = tuple(group.model_ids)
        return {(ids, focus, one.name, one.stamp): one for focus in foci for one in sets}

    def compute(con: Connection, group: _Group) -> dict[Pair, Distances]:
        models = {region: Centred(read_embedding(con, key)) for region, key in group.models.items()}
        return {
            (a, b): alignment.distances(models[a], models[b], lookup.forms(group.profile))
            for a, b in combinations(models, 2)
        }

    too_small = set()

    def store(con: Connection, done: list[tuple[_Group, dict[Pair, Distances]]]) -> None:
        scored = _scored(con, lookup)
        for group, distances in done:
            _store_distances(con, group, distances, lookup)
            for task, testset in tasks(group).items():
                if task not in scored:
                    _store_scores(con, group, task[1], testset, distances, lookup)
            if any(found.n_shared <= group.n_dimensions for found in distances.values()):
                too_small.add(group.filter)

    waiting = [group for group in groups if tasks(group).keys() - scored]
    work_through(db, "Semantic change", waiting, compute, store)
    if too_small:
        db.reporter.warn(
            "Two regions share too few words to align, no more than the dimensions, so distances "
            f"mean little under: {listed(sorted(too_small))}."
        )


def _comparable(db: Database, con: Connection, scope: Scope) -> list[_Group]:
    groups = []
    for name, profile, engine, size, members in con.sql(query("evaluate/groups")).fetchall():
        group = _Group(name, profile, engine, size, dict(members))
        if not scope.covers(group.model_ids):
            continue
        if len(group.models) > 1 and scope.focus in (None, *group.models):
            groups.append(group)
        elif scope.model_ids is None:  # A study's tables show its gaps.
            db.reporter.warn(
                f"No change scores for '{name}', which has models only for "
                f"{', '.join(group.models)} from the {engine} engine. "
                f"They need {scope.focus or 'one region'} and another."
            )
    return groups


def _scored(con: Connection, lookup: Lookup) -> set[_Task]:
    rows = con.execute(
        "select distinct model_ids, focus, testset, testset_stamp from internal.change_scores "
        "where lookup = ?",
        [lookup.name],
    )
    return {(tuple(ids), focus, name, stamp) for ids, focus, name, stamp in rows.fetchall()}


def _store_distances(
    con: Connection, group: _Group, distances: dict[Pair, Distances], lookup: Lookup
) -> None:
    rows = [
        (word, *sorted((group.models[a], group.models[b])), distance, lookup.name, found.n_shared)
        for (a, b), found in distances.items()
        for word, distance in found.by_word.items()
    ]
    if rows:
        names = ["word", "model_a", "model_b", "distance", "lookup", "n_shared"]
        con.register("distances", pl.DataFrame(rows, schema=names, orient="row").to_arrow())
        con.execute(query("evaluate/insert_distances"))


def _store_scores(
    con: Connection,
    group: _Group,
    focus: str,
    testset: Testset,
    distances: dict[Pair, Distances],
    lookup: Lookup,
) -> None:
    gold = {item.word: item.gold for item in testset.items}
    words = sorted(set(gold).intersection(*(found.by_word for found in distances.values())))
    arrays = {
        pair: np.array([found.by_word[w] for w in words]) for pair, found in distances.items()
    }
    scores = change.score(arrays, focus, np.array([gold[w] for w in words]), testset.is_graded)
    about = {
        "model_ids": group.model_ids,
        "focus": focus,
        "controls": ", ".join(region for region in group.models if region != focus),
        "testset": testset.name,
        "testset_stamp": testset.stamp,
        "lookup": lookup.name,
        "n_words": len(words),
        "n_missing": len(gold) - len(words),
    }
    rows = pl.DataFrame([about | asdict(score) for score in scores], infer_schema_length=None)
    insert_frame(con, "change_scores", rows.to_arrow())
