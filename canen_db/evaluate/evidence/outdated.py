"""Whether the views hide any evidence because the scores behind it have changed."""

from canen_db.store.database import Connection, Database
from canen_db.store.rows import value
from canen_db.store.sql_files import query


def is_any(con: Connection) -> bool:
    return bool(value(con, query("evaluate/evidence/is_outdated")))


def mention(db: Database) -> None:
    """Tell a user who has just dropped or replaced something why some views have fewer rows."""
    with db.read() as con:
        if not is_any(con):
            return
    db.console.note(
        "Verdicts, intervals and scores on common pairs depend on all the models that are "
        "compared. The outdated ones are hidden until `canen evaluate` computes them again."
    )
