"""A row of `sources`."""

from dataclasses import dataclass

from canen_db.store.database import Connection, value


@dataclass(frozen=True)
class Source:
    """What became of a file's records: n_read is the sum of the four counts after it."""

    source_id: int
    path: str
    format: str
    mapping: dict[str, str]
    # The region that was given for the whole file, if one was.
    region: str | None
    n_read: int
    n_stored: int
    n_duplicate: int
    n_skipped: int
    n_rejected: int


def first_reject(con: Connection, source: Source) -> tuple[int, str]:
    first = "select min((position, reason)) from rejects where source_id = ?"
    position, reason = value(con, first, [source.source_id])
    return position, reason
