"""Noticing a file that is loaded again with other options, which does not undo the first load."""

from typing import Any

from canen_db.base.errors import CanenError
from canen_db.base.wording import listed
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
    _refuse_added_identity(con, first_id)
    return cautions


def _refuse_added_identity(con: Connection, first_id: int) -> None:
    """Refuse the same tweets with an added column that would keep them from being recognised."""
    for pair in records(con, query("ingest/added_identity"), [first_id]):
        sources = [pair["source_id"], pair["earlier_id"]]
        if 2 * value(con, query("ingest/n_same_texts"), sources) > pair["n_read"]:
            raise CanenError(
                f"{pair['path']} has the tweets of source {pair['earlier_id']} with a column "
                f"added for {listed(pair['added'])}. That is part of a tweet's identity, so it "
                "cannot be added to the stored tweets. Nothing was changed. To replace them, "
                f"first run: canen source drop DB {pair['earlier_id']}"
            )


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
