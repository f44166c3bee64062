"""A region's tweets and the general text in a fixed order, and what each selection keeps."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from canen_db.base.regions import POOLED
from canen_db.filters.compose import Selection
from canen_db.filters.selection import explained
from canen_db.store.database import Connection
from canen_db.store.sql_files import literal, query

ROWS_A_BATCH = 500_000

Bits = NDArray[np.uint8]


@dataclass(frozen=True)
class TweetMask:
    """The tweets of a roster that one selection keeps."""

    kept: NDArray[np.bool_]
    # A digest of the tweets, equal for equal selections.
    digest: str
    n_users: int


class TweetIndex:
    """The tweets are in the order of their digests, which does not depend on how they were loaded.

    When regions are pooled, a tweet that is stored under several has one row, which is kept if any
    of its copies is selected. With `merges_copies` false, each copy has its own row.

    The connection must stay open while the roster is used, so that the tweets do not change.
    """

    def __init__(self, con: Connection, region: str, merges_copies: bool = True) -> None:
        self._con = con
        self._region = None if region == POOLED else region
        self._in_region = f"where region = {literal(region)}" if self._region else ""
        keys, digests, authors = self._read()
        order = np.argsort(digests)
        copy_keys, first_keys = self._read_copies(merges_copies and not self._region)
        if len(copy_keys):
            order = order[~np.isin(keys[order], copy_keys)]
        self._digests = digests[order]
        # A number from 1 for each author, or 0 for none.
        self.authors = authors[order]
        self.first_key, self.last_key = int(keys.min(initial=2**62)), int(keys.max(initial=0))
        # One more than each key's row. The system gives no memory to long runs of zeros.
        self._rows = np.zeros(self.last_key + 1, dtype=np.uint32)
        self._rows[keys[order]] = np.arange(1, len(order) + 1, dtype=np.uint32)
        # Filters judge each copy on its own. So later copies have extra rows, after the roster's.
        self._rows[copy_keys] = np.arange(len(order) + 1, len(keys) + 1, dtype=np.uint32)
        self._rows_of_first_copies = self._rows[first_keys] - 1
        self._known: dict[str, Bits] = {}

    def __len__(self) -> int:
        return len(self._digests)

    @property
    def has_copies(self) -> bool:
        return bool(len(self._rows_of_first_copies))

    def _read_copies(self, are_merged: bool) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the key of each later copy of a tweet, and the key of its first copy."""
        if not are_merged:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        found = self._con.sql("select tweet_key, first_key from internal.later_copies").fetchnumpy()
        return np.asarray(found["tweet_key"]), np.asarray(found["first_key"])

    def _read(self) -> list[np.ndarray]:
        parts: list[list[np.ndarray]] = [[np.empty(0, kind)] for kind in ("i8", "u8", "i4")]
        result = self._con.sql(query("spool/tweet_index"), params=[self._region])
        for batch in result.to_arrow_reader(ROWS_A_BATCH):
            for found, column in zip(parts, batch.columns, strict=True):
                found.append(column.to_numpy())
        return [np.concatenate(parts.pop(0)) for _ in range(len(parts))]

    def rows(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the row of each key up to `last_key`, or -1 for another region or a later copy."""
        rows = self._rows[keys].astype(np.int64) - 1
        return np.where(rows < len(self), rows, -1) if self.has_copies else rows

    def choose(self, selection: Selection) -> TweetMask:
        """Each side of an `&` is judged on the whole corpus, so one answer serves all its uses."""
        sides = [self._bits(side) for side in selection.sides or [selection]]
        kept = np.unpackbits(np.bitwise_and.reduce(sides), count=self._n_with_copies).view(bool)
        return self.choice_of(self._merged(kept))

    def choice_of(self, kept: NDArray[np.bool_]) -> TweetMask:
        digest = hashlib.sha256(self._digests[kept].astype("<u8", copy=False).data).hexdigest()
        is_author = np.zeros(self.authors.max(initial=0) + 1, dtype=bool)
        is_author[self.authors[kept]] = True
        return TweetMask(kept, digest, int(is_author[1:].sum()))

    def kept_by(self, sql: str) -> NDArray[np.bool_]:
        return self._merged(self._copies_kept_by(sql))

    @property
    def _n_with_copies(self) -> int:
        return len(self) + len(self._rows_of_first_copies)

    def _merged(self, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Keep a tweet's one row if any of its copies is kept."""
        own, later_copies = np.split(kept, [len(self)])
        own[self._rows_of_first_copies[later_copies]] = True
        return own

    def _copies_kept_by(self, sql: str) -> NDArray[np.bool_]:
        kept = np.zeros(self._n_with_copies, dtype=bool)
        keys = self._con.sql(f"select tweet_key from (\n{sql}\n) {self._in_region}")
        for batch in keys.to_arrow_reader(ROWS_A_BATCH):
            kept[self._rows[batch["tweet_key"].to_numpy()] - 1] = True
        return kept

    def values(self, expression: str, sql: str = "from tweets") -> NDArray[np.float64]:
        """Return the number that an SQL expression gives for each tweet of a query, or else 0."""
        values = np.zeros(len(self))
        found = self._con.sql(f"select tweet_key, {expression} from ({sql}) {self._in_region}")
        for batch in found.to_arrow_reader(ROWS_A_BATCH):
            rows = self.rows(batch[0].to_numpy())
            values[rows[rows >= 0]] = batch[1].to_numpy()[rows >= 0]
        return values

    def _bits(self, selection: Selection) -> Bits:
        key = selection.sql if selection.is_random else selection.name
        if key not in self._known:
            with explained(selection):
                self._known[key] = np.packbits(self._copies_kept_by(selection.sql))
        return self._known[key]


class Documents:
    """The general text, likewise in the order of its digests."""

    def __init__(self, con: Connection) -> None:
        found = con.sql("select document_key, digest from internal.documents order by digest")
        keys, digest = [np.empty(0, np.int64)], hashlib.sha256()
        for batch in found.to_arrow_reader(ROWS_A_BATCH):
            keys.append(batch["document_key"].to_numpy())
            digest.update("".join(batch["digest"].to_pylist()).encode())
        self.digest = digest.hexdigest()
        self._rows = np.argsort(ordered := np.concatenate(keys))
        self._keys = ordered[self._rows]

    def __len__(self) -> int:
        return len(self._keys)

    def rows(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.asarray(self._rows[np.searchsorted(self._keys, keys)])
