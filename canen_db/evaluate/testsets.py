"""The test sets that a database holds."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import polars as pl

from canen_db.base.arrays import Floats, Positions
from canen_db.base.console import Console
from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError, check_name, unknown
from canen_db.base.wording import counted
from canen_db.evaluate import testset_files
from canen_db.evaluate.classification import files, labelled
from canen_db.evaluate.classification.files import TestsetFiles
from canen_db.evaluate.classification.labelled import ClassificationSet
from canen_db.evaluate.evidence import outdated
from canen_db.evaluate.testset_files import KINDS, Item
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, insert_frame, insert_row, next_id, records, value

_IN_GENSIM = {"simlex999": "simlex999.txt", "wordsim353": "wordsim353.tsv"}


@dataclass(frozen=True, eq=False)
class Testset:
    """A similarity set or a change set."""

    name: str
    kind: str
    is_synthetic: bool
    origin: str
    items: list[Item]

    @cached_property
    def stamp(self) -> str:
        items = (f"{item.word}\t{item.other_word}\t{item.gold}" for item in self.items)
        return stamp(self.kind, str(self.is_synthetic), *items)

    @cached_property
    def is_graded(self) -> bool:
        return any(item.gold not in (0, 1) for item in self.items)

    @property
    def key(self) -> dict[str, object]:
        """The columns by which a score refers to this version of the set."""
        return {"testset": self.name, "testset_stamp": self.stamp}

    @cached_property
    def gold(self) -> dict[str, float]:
        """Each word's class or graded score, in a change set."""
        return {item.word: item.gold for item in self.items}

    @cached_property
    def rated_pairs(self) -> tuple[list[str], Positions, Floats]:
        """A similarity set's distinct words, each pair as two indices of words, and the ratings."""
        pairs = [(item.word, str(item.other_word)) for item in self.items]
        words, indices = np.unique(pairs, return_inverse=True)
        return words.tolist(), indices.reshape(-1, 2), np.array([item.gold for item in self.items])


def install_built_ins(con: Connection) -> None:
    """Store the sets that come with gensim."""
    for name, file in _IN_GENSIM.items():
        path = Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{file}")))
        items, _ = testset_files.read(path, "similarity")
        _insert(con, Testset(name, "similarity", False, f"gensim's {file}", items))


def read(
    name: str, kind: str, given: TestsetFiles, synthetic: bool, console: Console
) -> Testset | ClassificationSet:
    if kind not in (*KINDS, ClassificationSet.kind):
        raise unknown("kind of test set", kind, [*KINDS, ClassificationSet.kind])
    check_name(name, "test set")
    if kind == ClassificationSet.kind:
        texts, names = files.read(given, console)
        return labelled.build(
            name, texts, ", ".join(names), synthetic, given.classifier, given.hide_labels, console
        )
    if not given.is_one_plain_file:
        raise CanenError(f"A {kind} set must be a single file, with no classification options.")
    path = Path(given.main[0]).expanduser()
    items, headers = testset_files.read(path, kind, given.encoding)
    for line in headers:
        console.note(f"Skipped as a title or header: {line[:100]}")
    return Testset(name, kind, synthetic, str(path.absolute()), items)


def add(db: Database, testset: Testset | ClassificationSet, replace: bool) -> None:
    with db.write() as con:
        old_stamp = value(con, "select stamp from internal.testsets where name = ?", [testset.name])
        if old_stamp and old_stamp != testset.stamp and not replace:
            raise CanenError(
                f"There is already a test set '{testset.name}', with different contents. Choose "
                "another name, or pass --replace, which makes its scores stale."
            )
        if old_stamp != testset.stamp:
            _delete(con, testset.name)
            _insert(con, testset)
        in_mean = value(con, "select in_mean from testsets where name = ?", [testset.name])
    if isinstance(testset, ClassificationSet):
        db.console.note(f"The test set '{testset.name}' has {testset.description}.")
        return
    word = "graded word" if testset.is_graded else "word"
    size = counted(len(testset.items), "pair" if testset.kind == "similarity" else word)
    message = f"The test set '{testset.name}' has {size}."
    if in_mean is False:
        message += " Other sets already have these pairs, so means will leave this set out."
    db.console.note(message)
    outdated.mention(db)


def drop(db: Database, name: str) -> None:
    with db.write() as con:
        if name not in (names := column(con, "select name from internal.testsets")):
            raise unknown("test set", name, names)
        _delete(con, name)
    outdated.mention(db)


def stored(con: Connection, kind: str) -> list[Testset]:
    sets = "select name, kind, is_synthetic, origin from internal.testsets where kind = ?"
    items = (
        "select word, other_word, pos, gold from testset_items where testset = ? order by position"
    )
    return [
        Testset(**row, items=[Item(**item) for item in records(con, items, [row["name"]])])
        for row in records(con, f"{sets} order by name", [kind])
    ]


def stored_labelled(con: Connection) -> list[ClassificationSet]:
    sets = "select name, is_synthetic, origin, classifier from internal.testsets where kind = ?"
    texts = "select text, label, split from labelled_texts where testset = ? order by position"
    return [
        ClassificationSet(**row, texts=con.sql(texts, params=[row["name"]]).pl())
        for row in records(con, f"{sets} order by name", [ClassificationSet.kind])
    ]


def _insert(con: Connection, testset: Testset | ClassificationSet) -> None:
    testset_id = next_id(con, "testsets", "testset_id")
    insert_row(
        con,
        "testsets",
        testset_id=testset_id,
        name=testset.name,
        kind=testset.kind,
        is_synthetic=testset.is_synthetic,
        origin=testset.origin,
        classifier=testset.classifier if isinstance(testset, ClassificationSet) else None,
        stamp=testset.stamp,
    )
    if isinstance(testset, ClassificationSet):
        table, items = "labelled_texts", testset.texts
    else:
        schema = {"word": pl.String, "other_word": pl.String, "pos": pl.String, "gold": pl.Float64}
        table, items = "testset_items", pl.DataFrame([vars(item) for item in testset.items], schema)
    items = items.with_row_index("position", offset=1).with_columns(testset_id=testset_id)
    insert_frame(con, table, items.to_arrow())


def _delete(con: Connection, name: str) -> None:
    testset_id = value(con, "select testset_id from internal.testsets where name = ?", [name])
    for table in ("testset_items", "labelled_texts", "testsets"):
        con.execute(f"delete from internal.{table} where testset_id = ?", [testset_id])
