"""Collecting the rows of the evidence tables, so that they can be stored all at once."""

from collections.abc import Iterable, Mapping

from canen_db.base.digests import stamp
from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection
from canen_db.store.rows import insert_rows

TABLES = ("compared_items", "common_scores", "filter_effects", "change_evidence")


class EvidenceRows:
    def __init__(self) -> None:
        self._rows: dict[str, list[Mapping[str, object]]] = {table: [] for table in TABLES}
        self._items_ids: set[str] = set()

    def add(self, table: str, row: Mapping[str, object]) -> None:
        self._rows[table].append(row)

    def items_id(self, items: Mapping[Testset, Iterable[int]]) -> str:
        """Record some items, given their indices in each test set. Equal items get an equal id."""
        positions = {testset: sorted(int(i) + 1 for i in items[testset]) for testset in items}
        lines = sorted(f"{s.name} {s.stamp} {numbers}" for s, numbers in positions.items())
        if (items_id := stamp(*lines)[:12]) not in self._items_ids:
            self._items_ids.add(items_id)
            for testset, numbers in positions.items():
                self.add("compared_items", dict(testset.key, items_id=items_id, positions=numbers))
        return items_id

    def replace_stored(self, con: Connection) -> None:
        for table, rows in self._rows.items():
            con.execute(f"delete from internal.{table}")
            insert_rows(con, table, rows)
