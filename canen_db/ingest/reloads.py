"""Noticing a file that is loaded again with other options, which does not undo the first load."""

from typing import Any

from canen_db.errors import CanenError
from canen_db.store.database import Connection
from canen_db.store.rows import records, value
from canen_db.store.sql_files import query

_DERIVED_FROM = ("text", "user_id", "created_at", "time_of_day")


def check(con: Connection, first_id: int) -> dict[int, str]:
    """Refuse a load that stores a file's tweets twice. Return a caution for other such files."""
    cautions = {}
    for pair in records(con, query("ingest/reloads"), [first_id]):
        remedy = f"To replace it, first run: canen source drop DB {pair['earlier_id']}"
        now = _identity(pair["mapping"], pair["options"])
        before = _identity(pair["earlier_mapping"], pair["earlier_options"])
        if pair["n_stored"] and pair["is_same_region"] and now != before:
            raise CanenError(
                f"{pair['path']} was loaded before with other columns or options, so its tweets "
                f"would get other ids and be stored twice. Nothing was changed. {remedy}"
            )
        if _is_in_other_regions(con, pair):
            raise CanenError(
                f"{pair['path']} was loaded before with another region, so its tweets would be "
                f"stored twice. Nothing was changed. {remedy}"
            )
        cautions[pair["source_id"]] = (
            "it was loaded before with other options, and the values stored then stay as they "
            "are. `canen source drop` takes a load back."
        )
    return cautions


def _is_in_other_regions(con: Connection, pair: dict[str, Any]) -> bool:
    """The texts are compared, since one path may have held each region's download in turn."""
    is_same_column = pair["mapping"].get("region") == pair["earlier_mapping"].get("region")
    if pair["is_same_region"] and is_same_column:
        return False
    n_again = value(con, query("ingest/n_stored_again"), [pair["source_id"], pair["earlier_id"]])
    return bool(2 * n_again > pair["n_stored"])


def _identity(mapping: dict[str, list[str]], options: dict[str, Any]) -> list[object]:
    """Return what a tweet's id is taken or derived from."""
    if "tweet_id" in mapping:
        return [mapping["tweet_id"]]
    return [*(mapping.get(field) for field in _DERIVED_FROM), options]
