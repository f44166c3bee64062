"""Noticing a file that is loaded again with other options, which does not undo the first load."""

from canen_db.errors import CanenError
from canen_db.ingest.source import Source
from canen_db.reporter import Reporter
from canen_db.store.database import Connection, records

_START_AGAIN = "To correct the first load, ingest into a new database."


def check(con: Connection, source: Source, reporter: Reporter) -> None:
    earlier = records(
        con,
        "select mapping, region from sources where path = ? and n_read = ? and source_id < ?",
        [source.path, source.n_read, source.source_id],
    )
    here = [row["mapping"] for row in earlier if row["region"] == source.region]
    if not earlier or source.mapping in here:
        return
    if source.n_stored and any(_identity(one) != _identity(source.mapping) for one in here):
        raise CanenError(
            f"{source.path} was loaded before with other columns, so its tweets would get other "
            f"ids and be stored twice. Nothing was changed. {_START_AGAIN}"
        )
    reporter.warn(
        f"{source.path} was loaded before with other options, and the tweets stored then stay as "
        f"they are{', in their own regions' if source.n_stored else ''}. {_START_AGAIN}"
    )


def _identity(mapping: dict[str, str]) -> list[str | None]:
    """Return the columns that a tweet's id is taken or derived from."""
    derived_from = ["text", "user_id", "created_at", "time_of_day"]
    return [
        mapping.get(field) for field in (["tweet_id"] if "tweet_id" in mapping else derived_from)
    ]
