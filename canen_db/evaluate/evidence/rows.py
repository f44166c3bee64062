"""The rows that go into the tables of evidence."""

from collections.abc import Iterable, Mapping
from typing import Any

from canen_db.base.digests import stamp
from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection
from canen_db.store.rows import insert_rows

TABLES = ("compared_items", "common_scores", "filter_effects", "change_evidence")

# The places, from 0, of the items of each test set that a comparison used.
Used = Mapping[Testset, Iterable[int]]


class EvidenceRows:
    def __init__(self) -> None:
        self._rows: dict[str, list[dict[str, Any]]] = {table: [] for table in TABLES}
        self._items_ids: set[str] = set()

    def add(self, table: str, **row: object) -> None:
        self._rows[table].append(row)

    def items_id(self, used: Used) -> str:
        """Record the items that a comparison used. The same items always get the same id."""
        positions = {one: sorted(int(place) + 1 for place in used[one]) for one in used}
        named = sorted(f"{one.name} {one.stamp} {found}" for one, found in positions.items())
        if (items_id := stamp(*named)[:12]) not in self._items_ids:
            self._items_ids.add(items_id)
            for one, found in positions.items():
                about = {"testset": one.name, "testset_stamp": one.stamp}
                self.add("compared_items", items_id=items_id, positions=found, **about)
        return items_id

    def replace_stored(self, con: Connection) -> None:
        for table, rows in self._rows.items():
            con.execute(f"delete from internal.{table}")
            insert_rows(con, table, rows)
