"""Writing a spool, and marking subsets in it."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from canen_db.base.digests import stamp
from canen_db.spool import reader
from canen_db.spool.reader import SpooledSelection
from canen_db.spool.tweet_index import ROWS_A_BATCH, Documents, TweetIndex, TweetMask
from canen_db.store.database import Connection
from canen_db.store.rows import value
from canen_db.store.sql_files import literal

_DOCUMENTS_A_BATCH = 50_000


class SpoolWriter:
    def __init__(
        self,
        con: Connection,
        tweet_index: TweetIndex,
        profile_id: int | None,
        folder: Path,
        documents: Documents | None = None,
    ) -> None:
        """Write the tokens of a roster, and any documents, read through the same connection."""
        self._folder, self._documents = folder, documents
        folder.mkdir()
        lexicon = "select word_id, word from internal.lexicon where profile_id = ?"
        con.execute(f"copy ({lexicon}) to {literal(str(folder / reader.LEXICON))}", [profile_id])
        counts = np.zeros(value(con, f"select count(*) + 1 from ({lexicon})", [profile_id]), "i8")
        n_rows = len(tweet_index) + (len(documents) if documents else 0)
        starts, lengths = np.zeros(n_rows, np.int64), np.zeros(n_rows, np.int32)
        self._n_written = 0

        def write(rows: np.ndarray, lists: pa.Array) -> None:
            own = lengths[rows] = pc.list_value_length(lists).to_numpy()
            starts[rows] = self._n_written + np.cumsum(own, dtype=np.int64) - own
            ids = lists.flatten().to_numpy()
            file.write(ids.data)
            np.add.at(counts, np.abs(ids), 1)
            self._n_written += len(ids)

        # The roster picks out its own, since a join would hold all its keys in DuckDB's memory.
        tokens = con.sql(
            "select tweet_key, word_ids from internal.tokens "
            "where profile_id = ? and tweet_key between ? and ?",
            params=[profile_id, tweet_index.first_key, tweet_index.last_key],
        )
        with (folder / reader.IDS).open("wb") as file:
            for batch in tokens.to_arrow_reader(ROWS_A_BATCH):
                rows = tweet_index.rows(batch["tweet_key"].to_numpy())
                write(rows[rows >= 0], batch["word_ids"].filter(pa.array(rows >= 0)))
            # These two are of the tweets alone.
            self.lengths, self.n_tokens = lengths[: len(tweet_index)], self._n_written
            if documents:
                tokens = con.sql(
                    "from internal.document_tokens where profile_id = ?", params=[profile_id]
                )
                for batch in tokens.to_arrow_reader(_DOCUMENTS_A_BATCH):
                    rows = documents.rows(batch["document_key"].to_numpy())
                    write(len(tweet_index) + rows, batch["word_ids"])
        (folder / reader.STARTS).write_bytes(starts.data)
        (folder / reader.LENGTHS).write_bytes(lengths.data)
        self._counts, self._n_words_with = np.unique_counts(counts)

    def subset(self, choice: TweetMask, has_general: bool = False) -> SpooledSelection:
        documents = self._documents if has_general else None
        digest = digest_of(choice, documents)
        bitmap = self._folder / f"subset-{digest[:32]}.bin"
        rest = np.full(len(self._documents or ()), has_general)
        bitmap.write_bytes(np.packbits(np.append(choice.kept, rest)).data)
        lengths = self.lengths[choice.kept]
        n_tokens = int(lengths.sum(dtype=np.int64)) + has_general * (
            self._n_written - self.n_tokens
        )
        size = (self._folder / reader.IDS).stat().st_size
        return SpooledSelection(
            bitmap, digest, choice.n_users, len(lengths), n_tokens, size, len(documents or ())
        )

    def likely_vocabulary(self, subset: SpooledSelection, min_count: int) -> int:
        """Return how many words would reach the minimum count in as many tokens drawn at random."""
        from scipy.special import betainc

        share = subset.n_tokens / max(self._n_written, 1)
        can = self._counts >= min_count
        # The upper tail of a binomial distribution.
        chances = betainc(min_count, self._counts[can] - min_count + 1, share)
        return round(float(chances @ self._n_words_with[can]))


def digest_of(choice: TweetMask, documents: Documents | None) -> str:
    """Return what is equal for the same tweets with the same general text."""
    return stamp(choice.digest, documents.digest) if documents else choice.digest
