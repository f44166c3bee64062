"""Shrinking the file. DuckDB reuses the space of deleted rows, but never returns it to the disk."""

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
    """Copy the database to a new file, and atomically replace the old file with the copy."""
    # Two concurrent compactions would both copy the old file, and the second to finish would undo
    # any write made after the first had finished.
    lock_path = db.path.with_name(f"{db.path.name}.compacting")
    if not (lock := scratch.try_lock(lock_path)):
        raise CanenError(f"Another program is compacting {db.path}. Let it finish.")
    try:
        with db.scratch() as folder:
            while not _replace_by_copy(db, folder / "draft.duckdb"):
                pass
    except duckdb.Error as error:
        raise CanenError(
            f"{db.path} is intact, but could not be copied to shrink it: {first_line(error)} "
            "A table of your own may be the cause."
        ) from error
    finally:
        scratch.delete_and_release(lock)


def _replace_by_copy(db: Database, draft: Path) -> bool:
    """Return False, with nothing replaced, if the attempt must be repeated."""
    with db.write() as con:
        con.execute("checkpoint")
    # A read lock keeps writers out. Unlike a writer, a reader changes no file when it closes.
    with db.released(), db.read() as con:
        instances.prevent_reuse(con)
        # A writer has crashed since the checkpoint. Its log would be replayed onto the copy.
        if db.path.with_name(f"{db.path.name}.wal").exists():
            return False
        con.execute(f"attach {literal(str(draft))} as draft ({WRITE})")
        con.execute("copy from database canen to draft")
        con.execute("checkpoint draft; detach draft")
        shutil.copymode(db.path, draft)
        if os.name == "posix":
            _replace_and_invalidate(db.path, draft)
        else:  # Windows cannot replace a file that is open.
            con.close()
            draft.replace(db.path)
    return True


def _replace_and_invalidate(path: Path, draft: Path) -> None:
    """Erase the old file's header, in case a writer has opened it and is about to lock it."""
    with path.open("r+b") as old:
        draft.replace(path)
        if not os.fstat(old.fileno()).st_nlink:  # Another hard link may be a user's backup.
            old.write(bytes(_HEADER_BYTES))
