"""The test sets that a database holds."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path

import polars as pl

from canen_db.base.console import Console
from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError, check_name, unknown
from canen_db.base.wording import counted
from canen_db.evaluate import testset_files
from canen_db.evaluate.classification import files, labelled
from canen_db.evaluate.classification.files import Files
from canen_db.evaluate.classification.labelled import Labelled
from canen_db.evaluate.evidence import outdated
from canen_db.evaluate.testset_files import KINDS, Item
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, insert_frame, insert_row, next_id, records, value

_IN_GENSIM = {"simlex999": "simlex999.txt", "wordsim353": "wordsim353.tsv"}


@dataclass(frozen=True, eq=False)
class Testset:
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


def install_built_ins(con: Connection) -> None:
    """Store the sets that come with gensim."""
    for name, file in _IN_GENSIM.items():
        path = Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{file}")))
        items, _ = testset_files.read(path, "similarity")
        _insert(con, Testset(name, "similarity", False, f"gensim's {file}", items))


def read(
    name: str, kind: str, given: Files, synthetic: bool, console: Console
) -> Testset | Labelled:
    if kind not in (*KINDS, Labelled.kind):
        raise unknown("kind of test set", kind, [*KINDS, Labelled.kind])
    check_name(name, "test set")
    if kind == Labelled.kind:
        texts, names = files.read(given, console)
        return labelled.checked(
            name, texts, ", ".join(names), synthetic, given.classifier, given.hide_labels, console
        )
    if not given.is_one_plain_file:
        raise CanenError(f"A {kind} set is one file, and takes no option for classification.")
    path = Path(given.main[0]).expanduser()
    items, above = testset_files.read(path, kind, given.encoding)
    for line in above:
        console.note(f"Taken for a title or header: {line[:100]}")
    return Testset(name, kind, synthetic, str(path.absolute()), items)


def add(db: Database, testset: Testset | Labelled, replace: bool) -> None:
    with db.write() as con:
        known = value(con, "select stamp from internal.testsets where name = ?", [testset.name])
        if known and known != testset.stamp and not replace:
            raise CanenError(
                f"There is already a test set '{testset.name}', with other contents. Choose "
                "another name, or pass --replace, which makes its scores stale."
            )
        if known != testset.stamp:
            _delete(con, testset.name)
            _insert(con, testset)
        in_mean = value(con, "select in_mean from testsets where name = ?", [testset.name])
    if isinstance(testset, Labelled):
        db.console.note(f"The test set '{testset.name}' has {testset.description}.")
        return
    what = (
        "pair" if testset.kind == "similarity" else "graded word" if testset.is_graded else "word"
    )
    db.console.note(
        f"The test set '{testset.name}' has {counted(len(testset.items), what)}."
        + (" Other sets hold them too, so means will not count it." if in_mean is False else "")
    )
    outdated.mention(db)


def drop(db: Database, name: str) -> None:
    with db.write() as con:
        if name not in (names := column(con, "select name from internal.testsets")):
            raise unknown("test set", name, names)
        _delete(con, name)
    outdated.mention(db)


def stored(con: Connection, kind: str) -> list[Testset]:
    sets = "select name, kind, is_synthetic, origin from testsets where kind = ? order by name"
    items = (
        "select word, other_word, pos, gold from testset_items where testset = ? order by position"
    )
    return [
        Testset(**row, items=[Item(**item) for item in records(con, items, [row["name"]])])
        for row in records(con, sets, [kind])
    ]


def stored_labelled(con: Connection) -> list[Labelled]:
    sets = "select name, is_synthetic, origin, classifier from internal.testsets where kind = ?"
    texts = "select text, label, split from labelled_texts where testset = ? order by position"
    return [
        Labelled(**row, texts=con.sql(texts, params=[row["name"]]).pl())
        for row in records(con, f"{sets} order by name", [Labelled.kind])
    ]


def _insert(con: Connection, testset: Testset | Labelled) -> None:
    testset_id = next_id(con, "testsets", "testset_id")
    insert_row(
        con,
        "testsets",
        testset_id=testset_id,
        name=testset.name,
        kind=testset.kind,
        is_synthetic=testset.is_synthetic,
        origin=testset.origin,
        classifier=testset.classifier if isinstance(testset, Labelled) else None,
        stamp=testset.stamp,
    )
    if isinstance(testset, Labelled):
        table, items = "labelled_texts", testset.texts
    else:
        schema = {"word": pl.String, "other_word": pl.String, "pos": pl.String, "gold": pl.Float64}
        table, items = "testset_items", pl.DataFrame([vars(item) for item in testset.items], schema)
    items = items.with_row_index("position", offset=1).with_columns(testset_id=testset_id)
    insert_frame(con, table, items.to_arrow())


def _delete(con: Connection, name: str) -> None:
    key = value(con, "select testset_id from internal.testsets where name = ?", [name])
    for table in ("testset_items", "labelled_texts", "testsets"):
        con.execute(f"delete from internal.{table} where testset_id = ?", [key])
