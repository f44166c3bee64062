"""Creating a database, and refusing a file that is not one of ours."""

from collections.abc import Callable

from canen_db.errors import CanenError
from canen_db.store import sql_files
from canen_db.store.database import Connection, Database
from canen_db.store.rows import value

# The version that schema.sql writes.
FORMAT_VERSION = 1

# A DuckDB client names a database after its file, and then cannot tell it from these schemas.
_SCHEMAS = ("filters", "internal")


def create(db: Database, populate: Callable[[Connection], None]) -> None:
    """Build the database under another name and move it into place, so none is ever half made."""
    if db.path.name.lower().partition(".")[0] in _SCHEMAS:
        raise CanenError(
            f"DuckDB would confuse a file named {db.path.name} with a schema inside it. "
            "Choose another name."
        )
    if not db.path.parent.is_dir():
        raise CanenError(f"The folder {db.path.parent} does not exist. Create it first.")
    with db.scratch() as folder:
        draft = Database(folder / "draft.duckdb", db.reporter)
        with draft.write() as con:
            con.execute(sql_files.schema())
            populate(con)
        # Another process may have made it meanwhile, and stored tweets in it.
        if not db.path.exists():
            draft.path.rename(db.path)


def check(db: Database) -> str:
    """Refuse a foreign or newer file. Return the stamp of the built-ins installed in it."""
    with db.read() as con:
        marker = "from duckdb_tables() where schema_name = 'internal' and table_name = 'canen_db'"
        if not value(con, f"select count(*) {marker}"):
            raise CanenError(
                f"{db.path} is not a canen-db database, though it is a DuckDB file. It is "
                "unchanged. Name a new file, and ingest the tweets from an export: "
                "COPY my_table TO 'tweets.parquet'."
            )
        version = value(con, "select format_version from internal.canen_db")
        if version > FORMAT_VERSION:
            raise CanenError(
                f"{db.path} was written by a newer canen-db (format {version}; this one reads "
                f"format {FORMAT_VERSION}). Upgrade canen-db to use it."
            )
        return str(value(con, "select built_in_stamp from internal.canen_db"))
