"""Loading files: all are validated into a staging folder, then inserted together.

The database is not held while files are read, and an error in any file stores nothing.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from canen_db.base.wording import counted
from canen_db.files import inputs
from canen_db.ingest import filling, reloads, sources, summary
from canen_db.ingest.batches import Batches
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.reading import Reading, check_all
from canen_db.ingest.sources import Source
from canen_db.store.database import Connection, Database
from canen_db.store.rows import next_id, value
from canen_db.store.sql_files import parquet_parts, query

_NULLABLE = {"region": pl.String, "opening": pl.String, "open_position": pl.Int64}


def load(db: Database, given: Iterable[object], options: IngestOptions) -> list[Source]:
    left_out: list[str] = []
    batches = Batches(inputs.expand(given, left_out), options)
    with db.scratch() as staging:
        n_tweets = _stage(db, batches, staging)
        check_all(batches.readings)
        with db.console.bar("Storing"), db.write() as con:
            first_id = next_id(con, "sources", "source_id")
            gained = _insert(con, staging, _files(batches.readings, options, first_id), n_tweets)
            cautions = [*reloads.check(con, first_id).items(), *_false_times(con)]
            loaded = sources.read(con, first_id)
    summary.report(db, loaded, batches, left_out, cautions)
    summary.report_known_tweets(db, loaded, gained)
    return loaded


def _stage(db: Database, batches: Batches, staging: Path) -> int:
    """Write the tweets, numbered from 1, and the rejects. Return the number of tweets."""
    n_tweets = 0
    with db.console.bar("Reading") as advance:
        for number, valid in enumerate(batches):
            tweets = valid.tweets.with_row_index("arrival")
            tweets = tweets.with_columns(pl.col("arrival").cast(pl.Int64) + n_tweets + 1)
            for name, frame in (("tweets", tweets), ("rejects", valid.rejects)):
                frame.write_parquet(
                    staging / f"{name}-{number:09}.parquet", compression="lz4", statistics=False
                )
            n_tweets += len(tweets)
            advance(int(valid.tallies["n_read"].sum()))
    return n_tweets


def _files(readings: Sequence[Reading], options: IngestOptions, first_id: int) -> pl.DataFrame:
    given = {
        name: getattr(options, name) for name in ("encoding", "date_format", "timezone", "sheet")
    }
    mappings = {layout: json.dumps(layout.mapping) for layout in {one.layout for one in readings}}
    return pl.DataFrame(
        [
            {
                "file_number": one.number,
                "source_id": first_id + one.number,
                "path": one.name,
                "format": one.layout.name,
                "mapping": mappings[one.layout],
                "options": json.dumps(given | {"author": one.author}),
                "region": one.region,
                "is_cut_off": one.is_cut_off,
                "is_month_first": one.is_month_first,
                "text_decides": one.text_decides,
                "keeps_retweets": options.keep_retweets,
                "n_read": one.counts["n_read"],
                "n_retweets": one.n_retweets,
                "n_notices": one.counts["n_notices"],
                **vars(one.extent),
            }
            for one in readings
        ],
        schema_overrides=_NULLABLE,
    )


def _insert(con: Connection, staging: Path, files: pl.DataFrame, n_tweets: int) -> Counter[str]:
    """Store the staged tweets. Return how many tweets gained each field from a duplicate."""
    con.register("staged_files", files.to_arrow())
    for name in ("tweets", "rejects"):
        con.execute(f"create temp view staged_{name} as from {parquet_parts(staging, name)}")
    con.execute(query("ingest/insert"))
    con.execute("update internal.canen_db set last_tweet_key = last_tweet_key + ?", [n_tweets])
    is_new_pair = "select count(*) from internal.cut_copies where greatest(cut_id, whole_id) >= ?"
    if value(con, is_new_pair, [files["source_id"][0]]):
        return filling.settle(con)
    return filling.fill_in(con, files["source_id"][0])


def _false_times(con: Connection) -> list[tuple[int, str]]:
    """Return a caution for each source in which placeholder or future times were left out."""
    found = con.sql(
        "select source_id, count(*), min(created_at) from false_times "
        "where tweet_key in (select tweet_key from internal.tweets) group by source_id"
    )
    return [
        (
            source_id,
            f"stored {counted(n_tweets, 'tweet')} with no date, since a time such as {example} is "
            "a placeholder or lies in the future.",
        )
        for source_id, n_tweets, example in sorted(found.fetchall())
    ]
