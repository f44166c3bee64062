"""Filling in the values that a stored tweet lacks from its duplicates, such as an added column."""

from collections import Counter
from collections.abc import Mapping

from canen_db.base.wording import counted, listed
from canen_db.store.database import Connection
from canen_db.store.rows import column
from canen_db.store.sql_files import query

# Tweets are merged in ranges of keys, since DuckDB cannot spill the lists of their duplicates.
KEYS_A_BATCH = 500_000
# As a first source id, this also looks again at the tweets that were filled in before.
_EVERY_SOURCE = 0


def fill_in(con: Connection, first_source_id: int) -> Counter[str]:
    """Take values from the sources from this id on. Return how many tweets gained each field."""
    con.execute(f"create temp table to_fill as {query('ingest/tweets_to_fill')}", [first_source_id])
    gained: Counter[str] = Counter()
    batches = column(con, "select distinct tweet_key // ? from to_fill", [KEYS_A_BATCH])
    for batch in sorted(batches):
        con.execute(
            "create temp table batch as from to_fill where tweet_key between ? and ?",
            [batch * KEYS_A_BATCH, (batch + 1) * KEYS_A_BATCH - 1],
        )
        con.execute(query("ingest/fill_in"))
        names = "select name, count(*) from (select unnest(gained) as name from changed) group by 1"
        gained.update(dict(con.sql(names).fetchall()))
        con.execute("drop table batch; drop table merged; drop table changed")
    con.execute("drop table to_fill")
    if batches or first_source_id == _EVERY_SOURCE:
        con.execute(query("ingest/stamp_filled_values"))
    return gained


def settle(con: Connection) -> Counter[str]:
    """Make the tweets what loading the present sources in order would give."""
    con.execute(query("ingest/settle"))
    return fill_in(con, _EVERY_SOURCE)


def described(gained: Mapping[str, int]) -> str:
    added = (f"{name} for {counted(n, 'tweet')}" for name, n in sorted(gained.items()))
    return f"Added from duplicates to the stored tweets: {listed(added, 12)}."
