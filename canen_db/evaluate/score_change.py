"""Filling change_distances and change_scores."""

from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
import polars as pl

from canen_db.evaluate import alignment, change, testsets
from canen_db.evaluate.alignment import Distances
from canen_db.evaluate.change import Pair
from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection, Database, insert_frame
from canen_db.store.sql_files import query
from canen_db.train.models import read_embedding

# A focus region, and a test set's name and stamp.
_Task = tuple[str, str, str]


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


def score_all(db: Database, focus: str | None, as_typed: bool) -> None:
    """Compare each group of current models on each change set, with one focus or each in turn."""
    with db.read() as con:
        sets = testsets.stored(con, "change")
        rows = con.sql(query("evaluate/groups")).fetchall() if sets else []
    groups = [
        _Group(name, profile, engine, size, dict(ids)) for name, profile, engine, size, ids in rows
    ]
    lookup = Lookup(sets, as_typed)
    with db.reporter.bar("Semantic change", len(groups)) as advance:
        for group in groups:
            if len(group.models) < 2 or (focus and focus not in group.models):
                db.reporter.warn(
                    f"No change scores for '{group.filter}', which has models only for "
                    f"{', '.join(group.models)} from the {group.engine} engine. "
                    f"They need {focus or 'one region'} and another."
                )
            else:
                foci = [focus] if focus else group.models
                tasks = {(region, one.name, one.stamp): one for region in foci for one in sets}
                _score_group(db, group, tasks, lookup)
            advance(1)


def _score_group(db: Database, group: _Group, tasks: dict[_Task, Testset], lookup: Lookup) -> None:
    with db.read() as con:
        if not tasks.keys() - _scored(con, group, lookup):
            return
        embeddings = {region: read_embedding(con, key) for region, key in group.models.items()}
    forms = lookup.forms(group.profile)
    distances = {
        (a, b): alignment.distances(embeddings[a], embeddings[b], forms)
        for a, b in combinations(group.models, 2)
    }
    for (a, b), found in distances.items():
        if found.n_shared <= group.n_dimensions:
            db.reporter.warn(
                f"Under '{group.filter}', {a} and {b} share {found.n_shared} words, too few to "
                f"align {group.n_dimensions} dimensions. Their distances mean little."
            )
    with db.write() as con:
        _store_distances(con, group, distances, lookup)
        for task in sorted(tasks.keys() - _scored(con, group, lookup)):
            _store_scores(con, group, task[0], tasks[task], distances, lookup)


def _scored(con: Connection, group: _Group, lookup: Lookup) -> set[_Task]:
    rows = con.execute(
        "select focus, testset, testset_stamp from internal.change_scores "
        "where model_ids = ? and lookup = ?",
        [group.model_ids, lookup.name],
    )
    return set(rows.fetchall())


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
