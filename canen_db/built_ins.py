"""Opening a database with this version's built-in filters, reports and profiles installed in it."""

import os

from canen_db.errors import CanenError
from canen_db.store import file_format, sql_files
from canen_db.store.database import Connection, Database
from canen_db.text.revision import REVISION


def open_database(db: Database, create: bool) -> None:
    """Make the file if it is missing, refuse it if it is not ours, and bring it up to date."""
    if not db.path.exists():
        if not create:
            raise CanenError(f"There is no database {db.path}. `canen ingest` creates one.")
        file_format.create(db, _populate)
        db.reporter.note(f"Created {db.path.name}.")
    if file_format.check(db) != _stamp() and os.access(db.path, os.W_OK):
        with db.write() as con:
            _install(con)


def _stamp() -> str:
    folders = map(sql_files.folder, ("filters", "noise", "noise/rules"))
    texts = (text for folder in folders for text in folder.values())
    return sql_files.stamp(str(REVISION), *texts, *sql_files.reports())


def _populate(con: Connection) -> None:
    from canen_db.evaluate import testsets

    _install(con)
    testsets.install_built_ins(con)


def _install(con: Connection) -> None:
    from canen_db.filters import catalogue
    from canen_db.noise import rules
    from canen_db.text import tokens

    rules.install(con)
    catalogue.install_built_ins(con)
    tokens.drop_outdated(con)
    for statement in sql_files.reports():
        con.execute(statement)
    con.execute("update internal.canen_db set built_in_stamp = ?", [_stamp()])
