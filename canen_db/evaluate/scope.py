"""What an evaluation covers."""

from collections.abc import Collection
from dataclasses import dataclass

from canen_db.evaluate import testsets
from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection


@dataclass(frozen=True)
class ScoringRequest:
    # None is each region in turn, every current model, and every test set.
    focus: str | None
    as_typed: bool
    model_ids: frozenset[int] | None = None
    testsets: Collection[str] | None = None
    # The models that cannot be scored.
    left_out: frozenset[int] = frozenset()

    def covers(self, model_ids: Collection[int]) -> bool:
        if not self.left_out.isdisjoint(model_ids):
            return False
        return self.model_ids is None or self.model_ids.issuperset(model_ids)

    def has(self, testset: str) -> bool:
        return self.testsets is None or testset in self.testsets

    def sets(self, con: Connection, kind: str) -> list[Testset]:
        return [one for one in testsets.stored(con, kind) if self.has(one.name)]
