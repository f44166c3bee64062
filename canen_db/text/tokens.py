"""Keeping each tweet's tokens in the database, so that a profile is applied only once."""

import numpy as np
import polars as pl
import pyarrow as pa

from canen_db.store.database import Connection, Database, insert_frame, insert_row, next_id, value
from canen_db.store.sql_files import query
from canen_db.text.profiles import Profile, get_profile
from canen_db.text.tokenise import Tokens, tokenise

# Bounds the memory used, and the work lost to a crash.
TWEETS_A_BATCH = 1_000_000


def profile_id(con: Connection, profile: Profile) -> int | None:
    found: int | None = value(
        con, "select profile_id from internal.profiles where stamp = ?", [profile.stamp]
    )
    return found


def n_waiting(con: Connection, profile: Profile) -> int:
    """Return the number of tweets that have no tokens under this profile yet."""
    return int(
        value(con, "select count(*) from tweets where tweet_key > ?", [_done_to(con, profile)])
    )


def update(db: Database, profile: Profile) -> None:
    """Tokenise the tweets that are waiting. The file is free while a batch is worked on."""
    with db.read() as con:
        total = n_waiting(con, profile)
    if not total:
        return
    with db.reporter.bar(f"Tokenising ({profile.name})", total) as advance:
        while True:
            with db.read() as con:
                after = _done_to(con, profile)
                batch = con.sql(
                    query("text/next_batch"), params=[after, TWEETS_A_BATCH]
                ).to_arrow_table()
            if not len(batch):
                return
            tokens = tokenise(pl.Series(batch["text"]), profile)
            with db.write() as con:
                # Otherwise another process has stored this batch meanwhile.
                if _done_to(con, profile) == after:
                    _store(con, profile, batch["tweet_key"].to_numpy(), tokens)
            advance(len(batch))


def drop_outdated(con: Connection) -> None:
    """Forget the tokens of profiles whose steps have changed since."""
    for key, name, stamp in con.sql(
        "select profile_id, name, stamp from internal.profiles"
    ).fetchall():
        if stamp != get_profile(name).stamp:
            for table in ("tokens", "lexicon", "profiles"):
                con.execute(f"delete from internal.{table} where profile_id = ?", [key])


def _done_to(con: Connection, profile: Profile) -> int:
    last = "select last_tweet_key from internal.profiles where stamp = ?"
    return int(value(con, last, [profile.stamp]) or 0)


def _store(con: Connection, profile: Profile, keys: np.ndarray, tokens: Tokens) -> None:
    key = profile_id(con, profile)
    if key is None:
        key = next_id(con, "profiles", "profile_id")
        insert_row(
            con,
            "profiles",
            profile_id=key,
            name=profile.name,
            stamp=profile.stamp,
            last_tweet_key=0,
        )
    con.register(
        "batch_words", tokens.words.to_frame().with_row_index("batch_id", offset=1).to_arrow()
    )
    known = con.sql(query("text/number_words"), params=[key]).to_arrow_table()
    words = pl.DataFrame(known).with_columns(profile_id=key)
    insert_frame(
        con, "lexicon", words.filter("is_new").select("profile_id", "word_id", "word").to_arrow()
    )

    # Entry n is the stored id of the batch's word n; entry -n, from the end, is its negative.
    stored = words["word_id"].to_numpy().astype(np.int32)
    renumbered = np.concatenate([[0], stored, -stored[::-1]], dtype=np.int32)[tokens.ids]
    rows = {
        "profile_id": np.full(len(keys), key),
        "tweet_key": keys,
        "word_ids": pa.LargeListArray.from_arrays(tokens.offsets, renumbered),
    }
    insert_frame(con, "tokens", pa.table(rows))
    con.execute(
        "update internal.profiles set last_tweet_key = ? where profile_id = ?",
        [int(keys.max()), key],
    )
