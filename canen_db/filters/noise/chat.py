"""Training and storing the chit-chat model."""

from collections.abc import Iterable

import polars as pl

from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.filters.noise import messages as message_files
from canen_db.filters.noise import topics
from canen_db.ingest.options import Options
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, insert_frame
from canen_db.store.sql_files import query

# Of the messages, and likewise of the tweets.
MOST_TEXTS = 30_000
FEWEST_TEXTS = 50


def learn(db: Database, paths: Iterable[object], options: Options, seed: int) -> pl.DataFrame:
    """Replace the model, and return its topics."""
    texts = message_files.read(paths, options, db.console)
    with db.read() as con:
        con.register("messages", texts.to_frame("text").to_arrow())
        messages, tweets = (_sample(con, source, seed) for source in ("messages", "tweets"))
    for what, some in (("message", messages), ("tweet", tweets)):
        if len(some) < FEWEST_TEXTS:
            raise CanenError(
                f"The model needs {FEWEST_TEXTS} different {what}s, and works best with thousands. "
                f"There are {len(some)}."
            )
    with db.console.bar("Learning topics"):
        found = topics.learn(messages, tweets, seed)
    if not found.is_chat.any():
        raise CanenError(
            "No topic is twice as common in the messages as in the tweets, so the two cannot be "
            "told apart. Nothing was changed. Give messages that are conversation."
        )
    words = pl.DataFrame({"word": found.words, "chat_share": found.chat_shares.round(6)})
    rows = pl.DataFrame(
        {
            "message_share": found.message_shares,
            "is_chat": found.is_chat,
            "top_words": found.top_words,
        }
    ).with_columns(
        n_messages=len(messages), n_tweets=len(tweets), stamp=pl.lit(stamp(words.write_csv()))
    )
    rows = rows.sort("message_share", descending=True, maintain_order=True).with_row_index(
        "topic", 1
    )
    with db.write() as con:
        for table, frame in (("chat_words", words), ("chat_topics", rows)):
            con.execute(f"delete from internal.{table}")
            insert_frame(con, table, frame.to_arrow())
    db.console.note(
        f"From {counted(len(messages), 'message')} and {counted(len(tweets), 'tweet')}, "
        f"{found.is_chat.sum()} of {len(rows)} topics are chat. `canen noise show` says how many "
        "tweets that marks."
    )
    return rows.drop("stamp")


def _sample(con: Connection, source: str, seed: int) -> list[str]:
    con.execute(f"create or replace temp view texts as select text from {source}")
    return column(con, query("filters/noise_sample"), [MOST_TEXTS, seed])
