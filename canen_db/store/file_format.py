"""Creating a database, and reading which format and version of canen-db a file is from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from canen_db import __version__
from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError
from canen_db.store import disk, sql_files
from canen_db.store.database import Connection, Database
from canen_db.store.rows import records, value

# The format that schema.sql creates, and that the last file in sql/migrations upgrades to.
FORMAT_VERSION = 2

# Format 1 did not record the version that wrote it.
_FIRST_VERSION = "0.1.0"
_BUILT_IN_FOLDERS = ("views", "filters", "noise", "noise/rules", "noise/views", "reports")

# DuckDB clients name a database after its file, and that name must not clash with these schemas.
_SCHEMAS = ("filters", "internal")


@dataclass(frozen=True)
class Marker:
    """A file's format, and the version and built-in SQL of the canen-db that last upgraded it."""

    format_version: int
    version: str
    built_in_stamp: str | None

    @property
    def is_newer(self) -> bool:
        return Version(self.version) > Version(__version__)

    @property
    def has_our_views(self) -> bool:
        return self.format_version == FORMAT_VERSION and self.built_in_stamp == _built_in_stamp()

    @property
    def is_outdated(self) -> bool:
        return not self.is_newer and (self.version != __version__ or not self.has_our_views)


def create(db: Database, populate: Callable[[Connection], None]) -> None:
    """Build the database under a temporary name and rename it, so that it is never incomplete."""
    if db.path.name.lower().partition(".")[0] in _SCHEMAS:
        raise CanenError(
            f"DuckDB would confuse a file named {db.path.name} with a schema inside it. "
            "Choose another name."
        )
    if not db.path.parent.is_dir():
        raise CanenError(f"The folder {db.path.parent} does not exist. Create it first.")
    disk.check_writable(db.path.parent)
    with db.scratch() as folder:
        draft = Database(folder / "draft.duckdb", db.console)
        with draft.write() as con:
            con.execute(sql_files.schema())
            populate(con)
        # Another process may have created the database meanwhile, and stored tweets in it.
        if not db.path.exists():
            draft.path.rename(db.path)


def read_marker(con: Connection, path: Path) -> Marker:
    """Read the marker. Refuse a file that is not canen-db's, or whose format is too new."""
    marker_table = "from duckdb_tables() where schema_name = 'internal' and table_name = 'canen_db'"
    if not value(con, f"select count(*) {marker_table}"):
        raise CanenError(
            f"{path} is not a canen-db database, though it is a DuckDB file. It is unchanged. "
            "Export your tweets with COPY my_table TO 'tweets.parquet', and ingest that file into "
            "a new database."
        )
    return _marker(con, path)


def refuse_newer(con: Connection, path: Path) -> None:
    """Stop this version from writing to a file that a newer version has upgraded."""
    if (marker := _marker(con, path)).is_newer:
        raise CanenError(
            f"{path} has been upgraded by canen-db {marker.version}, so canen-db {__version__} "
            "can read it but not change it. Upgrade canen-db."
        )


def _marker(con: Connection, path: Path) -> Marker:
    (row,) = records(con, "from internal.canen_db")
    if (format_version := row["format_version"]) > FORMAT_VERSION:
        raise CanenError(
            f"{path} was written by a newer canen-db (format {format_version}; this one reads "
            f"format {FORMAT_VERSION}). Upgrade canen-db to use it."
        )
    version = row.get("built_in_version") or _FIRST_VERSION
    return Marker(format_version, version, row["built_in_stamp"])


def mark_as_installed(con: Connection) -> None:
    con.execute(
        "update internal.canen_db set built_in_stamp = ?, built_in_version = ?",
        [_built_in_stamp(), __version__],
    )


def _built_in_stamp() -> str:
    folders = map(sql_files.folder, _BUILT_IN_FOLDERS)
    return stamp(*(text for folder in folders for text in folder.values()))
