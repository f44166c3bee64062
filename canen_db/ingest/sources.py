"""The record of what was loaded, and taking a load back."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase

from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.ingest import filling
from canen_db.store.database import Connection, Database
from canen_db.store.rows import records, value


@dataclass(frozen=True)
class Source:
    """What became of a file's records: n_read is the sum of the four counts after it."""

    source_id: int
    path: str
    format: str
    # The columns that each field was taken from.
    mapping: dict[str, list[str]]
    # The region that was given for the whole file, if one was.
    region: str | None
    n_read: int
    n_stored: int
    n_duplicate: int
    n_skipped: int
    n_rejected: int
    # The skipped records that are retweets. The rest are not posts.
    n_retweets: int
    is_cut_off: bool


def read(con: Connection, first_id: int = 1) -> list[Source]:
    names = ", ".join(field.name for field in fields(Source))
    rows = records(con, f"select {names} from sources where source_id >= ? order by 1", [first_id])
    return [Source(**row) for row in rows]


def drop(db: Database, named: Iterable[int | str]) -> None:
    """Leave what the other sources would have given if these had never been loaded."""
    with db.write() as con:
        stored = read(con)
        dropped = {source.source_id: source for one in named for source in _meant(one, stored)}
        if not dropped:
            raise CanenError("No source was named. `canen source list` shows them.")
        before = _sizes(con)
        con.execute(
            "delete from internal.sources where source_id in (select unnest(?))", [list(dropped)]
        )
        gained = filling.settle(con)
        after = _sizes(con)
    what = (
        next(iter(dropped.values())).path if len(dropped) == 1 else counted(len(dropped), "source")
    )
    nouns = [noun for noun in before if before[noun] != after[noun]] or ["tweet"]
    changes = (
        f"The corpus had {counted(before[one], one)}, and has {after[one]:,}." for one in nouns
    )
    db.console.note(f"Dropped {what}. {' '.join(changes)}")
    if gained:
        db.console.note(filling.described(gained))


def _sizes(con: Connection) -> dict[str, int]:
    nouns = ("tweet", "document")
    return {noun: value(con, f"select count(*) from internal.{noun}s") for noun in nouns}


def _meant(name: int | str, stored: list[Source]) -> list[Source]:
    """A number is an id. Anything else is a file, a folder or a pattern, with all its loads."""
    text = str(name)
    path = os.path.abspath(os.path.expanduser(text))  # noqa: PTH100, PTH111
    if text.isdecimal():
        found = [source for source in stored if source.source_id == int(text)]
    else:
        found = [
            source
            for source in stored
            if source.path in (text, path) or source.path.startswith(path + os.sep)
        ] or [source for source in stored if _matches(source.path, path)]
    if not found or not text:
        raise CanenError(f"There is no source '{name}'. `canen source list` gives ids and paths.")
    return found


def _matches(path: str, pattern: str) -> bool:
    """As in loading, * stays within one name, and a folder that matches stands for its files."""
    if "**" in pattern:
        return fnmatchcase(path, pattern) or fnmatchcase(path, pattern.replace(f"**{os.sep}", ""))
    names, wanted = path.split(os.sep), pattern.split(os.sep)  # noqa: PTH206
    return len(names) >= len(wanted) and all(map(fnmatchcase, names, wanted))
