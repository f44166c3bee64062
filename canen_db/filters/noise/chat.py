"""Training and storing the chit-chat model."""

from collections.abc import Iterable

import polars as pl

from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.filters.noise import messages as message_files
from canen_db.filters.noise import topics
from canen_db.ingest.options import IngestOptions
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, insert_frame
from canen_db.store.sql_files import query

# The limits apply to the messages and to the tweets separately.
MAX_TEXTS = 30_000
MIN_TEXTS = 50


def learn(db: Database, paths: Iterable[object], options: IngestOptions, seed: int) -> pl.DataFrame:
    """Train a new model, store it in place of any earlier model, and return its topics."""
    texts = message_files.read(paths, options, db.console)
    with db.read() as con:
        con.register("messages", texts.to_frame("text").to_arrow())
        messages, tweets = (_sample(con, source, seed) for source in ("messages", "tweets"))
    for noun, sample in (("message", messages), ("tweet", tweets)):
        if len(sample) < MIN_TEXTS:
            raise CanenError(
                f"The model needs at least {MIN_TEXTS} different {noun}s, and works best with "
                f"thousands. There are {len(sample)}."
            )
    with db.console.bar("Learning topics"):
        words, rows = topics.learn(messages, tweets, seed)
    if not (n_chat_topics := rows["is_chat"].sum()):
        raise CanenError(
            "No topic is twice as common in the messages as in the tweets, so the two cannot be "
            "told apart. Nothing was changed. Use conversational messages."
        )
    rows = rows.sort("message_share", descending=True, maintain_order=True)
    rows = rows.with_row_index("topic", 1).with_columns(
        n_messages=len(messages), n_tweets=len(tweets), stamp=pl.lit(stamp(words.write_csv()))
    )
    with db.write() as con:
        for table, frame in (("chat_words", words), ("chat_topics", rows)):
            con.execute(f"delete from internal.{table}")
            insert_frame(con, table, frame.to_arrow())
    db.console.note(
        f"From {counted(len(messages), 'message')} and {counted(len(tweets), 'tweet')}, "
        f"{n_chat_topics} of {len(rows)} topics are chat. `canen noise show` counts the "
        "tweets that the model marks as chat."
    )
    return rows.drop("stamp")


def _sample(con: Connection, source: str, seed: int) -> list[str]:
    con.execute(f"create or replace temp view texts as select text from {source}")
    return column(con, query("filters/noise_sample"), [MAX_TEXTS, seed])
