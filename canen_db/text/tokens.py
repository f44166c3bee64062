"""Keeping the tokens of tweets and general text stored, so that a profile is applied only once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl
import pyarrow as pa

from canen_db.store.database import Connection, Database
from canen_db.store.rows import insert_frame, insert_row, next_id, value
from canen_db.store.sql_files import query
from canen_db.text.profiles import Profile
from canen_db.text.tokenise import Tokens, tokenise

# Bounds the memory used, and the work lost to a crash.
TWEETS_A_BATCH = 1_000_000
# Storing reads the whole lexicon. So for each so many words in it, one more batch goes into each
# transaction, or the time would grow with the square of the corpus.
_WORDS_A_BATCH = 2_000_000
_MOST_BATCHES = 8

_PLAIN = pl.CompatLevel.oldest()


@dataclass(frozen=True)
class Texts:
    """A kind of text: its table, its key, and the table of its tokens. All share one lexicon."""

    table: str
    key: str
    tokens: str
    # How many tweets one of them is like in length.
    weight: int


TWEETS = Texts("tweets", "tweet_key", "tokens", 1)
DOCUMENTS = Texts("documents", "document_key", "document_tokens", 10)


@dataclass(frozen=True)
class _Batch:
    keys: np.ndarray
    tokens: Tokens


def profile_id(con: Connection, profile: Profile) -> int | None:
    return _stored(con, profile, "profile_id")


def _stored(con: Connection, profile: Profile, name: str) -> int | None:
    own = f"select {name} from internal.profiles where name = ? and revision = ?"
    found: int | None = value(con, own, [profile.name, profile.revision])
    return found


def n_waiting(con: Connection, profile: Profile, kind: Texts = TWEETS) -> int:
    """Return the number of texts that have no tokens under this profile yet."""
    waiting = f"select count(*) from internal.{kind.table} where {kind.key} > ?"
    return int(value(con, waiting, [_done_to(con, profile, kind)]))


def update(db: Database, profile: Profile, kind: Texts = TWEETS) -> None:
    """Tokenise the texts that are waiting. The file is free while a batch is worked on."""
    with db.read() as con:
        total = n_waiting(con, profile, kind)
    if not total:
        return
    with db.console.bar(f"Tokenising {kind.table} ({profile.name})", total) as advance:
        while True:
            with db.read() as con:
                after = _done_to(con, profile, kind)
                lexicon = "select count(*) from internal.lexicon where profile_id = ?"
                n_batches = 1 + value(con, lexicon, [profile_id(con, profile)]) // _WORDS_A_BATCH
            batches = []
            for batch in islice(_batches(db, profile, kind, after), min(n_batches, _MOST_BATCHES)):
                batches.append(batch)
                advance(len(batch.keys))
            if not batches:
                return
            with db.write() as con:
                # Otherwise another process has stored these meanwhile.
                if _done_to(con, profile, kind) == after:
                    _store(con, profile, kind, batches)


def _batches(db: Database, profile: Profile, kind: Texts, after: int) -> Iterator[_Batch]:
    profile = profile.for_general_text if kind is DOCUMENTS else profile
    while True:
        with db.read() as con:
            source = f"select {kind.key} as text_key, text from internal.{kind.table}"
            con.execute(f"create temp view texts as {source}")
            most = max(TWEETS_A_BATCH // kind.weight, 1)
            found = con.sql(query("text/next_batch"), params=[after, most])
            texts = found.to_arrow_table()
            # pyarrow's first conversion imports pandas, if installed, and swallows a Ctrl-C that
            # comes meanwhile. An open connection remembers one.
            keys = texts["text_key"].to_numpy().copy()
        if not len(texts):
            return
        yield _Batch(keys, tokenise(pl.Series(texts["text"]), profile))
        after = int(keys.max())


def _done_to(con: Connection, profile: Profile, kind: Texts) -> int:
    return _stored(con, profile, f"last_{kind.key}") or 0


def _register(con: Connection, profile: Profile) -> int:
    """Return the profile's id. A new revision takes the place of the tokens of the last one."""
    if (key := profile_id(con, profile)) is not None:
        return key
    key = next_id(con, "profiles", "profile_id")
    earlier = "select profile_id from internal.profiles where name = ?"
    for table in ("tokens", "document_tokens", "lexicon", "profiles"):
        con.execute(f"delete from internal.{table} where profile_id in ({earlier})", [profile.name])
    insert_row(con, "profiles", profile_id=key, name=profile.name, revision=profile.revision)
    return key


def _store(con: Connection, profile: Profile, kind: Texts, batches: list[_Batch]) -> None:
    key = _register(con, profile)
    every = pa.concat_arrays(
        [batch.tokens.words.to_arrow(compat_level=_PLAIN) for batch in batches]
    )
    numbered = every.dictionary_encode()
    distinct = {"batch_id": np.arange(len(numbered.dictionary)), "word": numbered.dictionary}
    con.register("batch_words", pa.table(distinct))
    known = con.sql(query("text/number_words"), params=[key]).to_arrow_table()
    words = pl.DataFrame(known).with_columns(profile_id=key)
    insert_frame(
        con, "lexicon", words.filter("is_new").select("profile_id", "word_id", "word").to_arrow()
    )

    word_ids = words["word_id"].to_numpy().astype(np.int32)[numbered.indices.to_numpy()]
    ends = np.cumsum([len(batch.tokens.words) for batch in batches])
    for batch, stored in zip(batches, np.split(word_ids, ends[:-1]), strict=True):
        # Entry n is the stored id of the batch's word n; entry -n, from the end, is its negative.
        renumbered = np.concatenate([[0], stored, -stored[::-1]], dtype=np.int32)[batch.tokens.ids]
        rows = {
            "profile_id": np.full(len(batch.keys), key),
            kind.key: batch.keys,
            "word_ids": pa.LargeListArray.from_arrays(batch.tokens.offsets, renumbered),
        }
        insert_frame(con, kind.tokens, pa.table(rows))
    con.execute(
        f"update internal.profiles set last_{kind.key} = ? where profile_id = ?",
        [int(batches[-1].keys.max()), key],
    )
