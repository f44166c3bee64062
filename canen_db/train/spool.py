"""A region's tokens on disk, written once, and the selections that are made from them.

A spool is a folder:

    ids.bin          every tweet's word ids, end to end, as int32; a sentence's first is negated
    starts.npy       where each tweet begins in ids.bin
    lengths.npy      how many ids each tweet has
    lexicon.parquet  the word of each id
    subset-*.npy     a bit for each tweet, set where a selection keeps it

Tweets are indexed in the order of their digests, which does not depend on how they were loaded.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.compute as pc

from canen_db.regions import POOLED
from canen_db.store.database import Connection
from canen_db.store.sql_files import literal, query

_ROWS_A_BATCH = 500_000


@dataclass(frozen=True)
class Subset:
    """The tweets of a spool that one selection keeps."""

    bitmap: Path
    # A digest of the tweets, equal for equal selections.
    digest: str
    n_users: int
    n_tweets: int
    n_tokens: int


class SpoolWriter:
    """Writes a spool and its subsets. Both must be read through one connection, to agree."""

    def __init__(self, con: Connection, folder: Path, profile_id: int | None, region: str) -> None:
        self._con, self._folder = con, folder
        self._region = None if region == POOLED else region
        folder.mkdir()
        keys, digests, lengths = self._write_ids(profile_id)
        order = np.argsort(digests)
        np.save(folder / "starts.npy", (np.cumsum(lengths, dtype=np.int64) - lengths)[order])
        np.save(folder / "lengths.npy", lengths[order])
        self._digests, self._lengths = digests[order], lengths[order]
        keys = keys[order]
        self._rows_by_key = np.argsort(keys)
        self._sorted_keys = keys[self._rows_by_key]
        con.execute(
            "copy (select word_id, word from internal.lexicon where profile_id = ?) "
            f"to {literal(str(folder / 'lexicon.parquet'))}",
            [profile_id],
        )

    def _write_ids(self, profile_id: int | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        keys, digests, lengths = (
            [np.empty(0, np.int64)],
            [np.empty(0, np.uint64)],
            [np.empty(0, np.int32)],
        )
        result = self._con.sql(query("train/spool"), params=[profile_id, self._region])
        with (self._folder / "ids.bin").open("wb") as file:
            for batch in result.to_arrow_reader(_ROWS_A_BATCH):
                file.write(batch["word_ids"].flatten().to_numpy().data)
                # Copies, since a view would keep the whole batch in memory.
                keys.append(batch["tweet_key"].to_numpy().copy())
                digests.append(batch["digest"].to_numpy().copy())
                lengths.append(pc.list_value_length(batch["word_ids"]).to_numpy())
        return np.concatenate(keys), np.concatenate(digests), np.concatenate(lengths)

    def subset(self, selection_sql: str) -> Subset:
        in_region = f"where region = {literal(self._region)}" if self._region else ""
        rows = self._con.sql(f"select tweet_key, user_id from (\n{selection_sql}\n) {in_region}")
        kept = np.zeros(len(self._digests), dtype=bool)
        users = pl.Series(dtype=pl.String)
        for batch in rows.to_arrow_reader(_ROWS_A_BATCH):
            found = np.searchsorted(self._sorted_keys, np.sort(batch["tweet_key"].to_numpy()))
            kept[self._rows_by_key[found]] = True
            users = users.append(pl.Series(batch["user_id"].unique())).unique()
        digest = hashlib.sha256(self._digests[kept].astype("<u8", copy=False).data).hexdigest()
        bitmap = self._folder / f"subset-{digest[:32]}.npy"
        np.save(bitmap, np.packbits(kept))
        n_tokens = int(self._lengths[kept].sum(dtype=np.int64))
        return Subset(bitmap, digest, users.count(), int(kept.sum()), n_tokens)
