"""Giving back disk space. DuckDB reuses the room of deleted rows, but its file does not shrink."""

import os
import shutil
from pathlib import Path

import duckdb

from canen_db.base.errors import CanenError, first_line
from canen_db.store import instances, scratch
from canen_db.store.database import WRITE, Database
from canen_db.store.sql_files import literal

_HEADER_BYTES = 16


def compact(db: Database) -> None:
    """Copy the database to a new file, and put that in its place in one step."""
    # Two copies made side by side would both be of the old file, and the later would undo whatever
    # was written to the earlier.
    turn = db.path.with_name(f"{db.path.name}.compacting")
    if not (lock := scratch.try_lock(turn)):
        raise CanenError(f"Another program is compacting {db.path}. Let it finish.")
    try:
        with db.scratch() as folder:
            while not _replace_by_copy(db, folder / "draft.duckdb"):
                pass
    except duckdb.Error as error:
        raise CanenError(
            f"{db.path} is sound, but could not be copied to shrink it: {first_line(error)} "
            "A table of your own may be the cause."
        ) from error
    finally:
        scratch.delete_and_release(lock)


def _replace_by_copy(db: Database, draft: Path) -> bool:
    with db.write() as con:
        con.execute("checkpoint")
    # Reading keeps writers out, and unlike writing it touches no file when it ends.
    with db.released(), db.read() as con:
        instances.spoil(con)
        # A writer has come and crashed since. Its log would be replayed onto the copy.
        if db.path.with_name(f"{db.path.name}.wal").exists():
            return False
        con.execute(f"attach {literal(str(draft))} as draft ({WRITE})")
        con.execute("copy from database canen to draft")
        con.execute("checkpoint draft; detach draft")
        shutil.copymode(db.path, draft)
        if os.name == "posix":
            _replace_and_spoil(db.path, draft)
        else:  # Windows replaces no file that anyone has open.
            con.close()
            draft.replace(db.path)
    return True


def _replace_and_spoil(path: Path, draft: Path) -> None:
    """A writer may have opened the old file and be about to lock it. It must find no database."""
    with path.open("r+b") as old:
        draft.replace(path)
        if not os.fstat(old.fileno()).st_nlink:  # Or else it is someone's backup.
            old.write(bytes(_HEADER_BYTES))
