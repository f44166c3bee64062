"""Writing a spool, and marking subsets in it."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from canen_db.store.database import Connection, value
from canen_db.store.sql_files import literal
from canen_db.train import spool
from canen_db.train.roster import ROWS_A_BATCH, Choice, Roster
from canen_db.train.spool import Subset


class SpoolWriter:
    def __init__(
        self, con: Connection, roster: Roster, profile_id: int | None, folder: Path
    ) -> None:
        """Write the tokens of a roster that was read through the same connection."""
        self._folder = folder
        folder.mkdir()
        lexicon = "select word_id, word from internal.lexicon where profile_id = ?"
        con.execute(f"copy ({lexicon}) to {literal(str(folder / spool.LEXICON))}", [profile_id])
        counts = np.zeros(value(con, f"select count(*) + 1 from ({lexicon})", [profile_id]), "i8")
        starts, self.lengths = np.zeros(len(roster), np.int64), np.zeros(len(roster), np.int32)
        # The roster picks out its own, since a join would hold all its keys in DuckDB's memory.
        tokens = con.sql(
            "select tweet_key, word_ids from internal.tokens "
            "where profile_id = ? and tweet_key between ? and ?",
            params=[profile_id, roster.first_key, roster.last_key],
        )
        self.n_tokens = 0
        with (folder / spool.IDS).open("wb") as file:
            for batch in tokens.to_arrow_reader(ROWS_A_BATCH):
                rows = roster.rows(batch["tweet_key"].to_numpy())
                lists = batch["word_ids"].filter(pa.array(rows >= 0))
                rows, lengths = rows[rows >= 0], pc.list_value_length(lists).to_numpy()
                self.lengths[rows] = lengths
                starts[rows] = self.n_tokens + np.cumsum(lengths, dtype=np.int64) - lengths
                ids = lists.flatten().to_numpy()
                file.write(ids.data)
                np.add.at(counts, np.abs(ids), 1)
                self.n_tokens += len(ids)
        (folder / spool.STARTS).write_bytes(starts.data)
        (folder / spool.LENGTHS).write_bytes(self.lengths.data)
        self._counts, self._n_words_with = np.unique_counts(counts)

    def subset(self, choice: Choice) -> Subset:
        bitmap = self._folder / f"subset-{choice.digest[:32]}.bin"
        bitmap.write_bytes(np.packbits(choice.kept).data)
        lengths = self.lengths[choice.kept]
        n_tokens = int(lengths.sum(dtype=np.int64))
        size = (self._folder / spool.IDS).stat().st_size
        return Subset(bitmap, choice.digest, choice.n_users, len(lengths), n_tokens, size)

    def likely_vocabulary(self, subset: Subset, min_count: int) -> int:
        """Return how many words would reach the minimum count in as many tokens drawn at random."""
        from scipy.special import betainc

        share = subset.n_tokens / max(self.n_tokens, 1)
        can = self._counts >= min_count
        # The upper tail of a binomial distribution.
        chances = betainc(min_count, self._counts[can] - min_count + 1, share)
        return round(float(chances @ self._n_words_with[can]))
