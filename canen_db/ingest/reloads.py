"""Refusing a load that would store tweets a second time, under other ids or in another region."""

from typing import Any

from canen_db.base.errors import CanenError
from canen_db.base.wording import listed
from canen_db.store.database import Connection
from canen_db.store.rows import records, value
from canen_db.store.sql_files import query

# The fields from which an id is derived for a tweet that has none.
_ID_INPUTS = ("text", "user_id", "created_at", "time_of_day")


def check(con: Connection, first_id: int) -> dict[int, str]:
    """Check the sources from this id on. Return a warning for each harmless reload, by id."""

    def refusal(pair: dict[str, Any], problem: str) -> CanenError:
        return CanenError(
            f"{pair['path']} {problem}. Nothing was changed. To replace the earlier load, first "
            f"run `canen source drop DB {pair['earlier_id']}`."
        )

    def n_matches(name: str, pair: dict[str, Any]) -> int:
        return int(value(con, query(f"ingest/{name}"), [pair["source_id"], pair["earlier_id"]]))

    warnings = {}
    for pair in records(con, query("ingest/reloads"), [first_id]):
        mapping, earlier_mapping = pair["mapping"], pair["earlier_mapping"]
        basis = _id_basis(mapping, pair["options"])
        earlier_basis = _id_basis(earlier_mapping, pair["earlier_options"])
        if pair["n_stored"] and pair["is_same_region"] and basis != earlier_basis:
            raise refusal(
                pair,
                "was loaded before with other columns or options, so its tweets would get other "
                "ids and be stored twice",
            )
        # Compare the texts, because one path may have held each region's download in turn.
        is_same_column = mapping.get("region") == earlier_mapping.get("region")
        has_same_regions = pair["is_same_region"] and is_same_column
        if not has_same_regions and 2 * n_matches("n_stored_again", pair) > pair["n_stored"]:
            raise refusal(pair, "was loaded before with another region, and would be stored twice")
        warnings[pair["source_id"]] = (
            "this file was loaded before with other options, and the values from that load are "
            "kept. To undo a load, use `canen source drop`."
        )
    for pair in records(con, query("ingest/added_identity"), [first_id]):
        if 2 * n_matches("n_same_texts", pair) > pair["n_read"]:
            raise refusal(
                pair,
                f"has the tweets of source {pair['earlier_id']} with a new column for "
                f"{listed(pair['added'])}, which identifies a tweet and so cannot be added later",
            )
    return warnings


def _id_basis(mapping: dict[str, list[str]], options: dict[str, Any]) -> list[object]:
    """Return the columns and options that determine the tweets' ids."""
    if "tweet_id" in mapping:
        return [mapping["tweet_id"]]
    return [*map(mapping.get, _ID_INPUTS), options]
