"""Each filter, and any composition of them, against tests/oracles/filters.py."""

import random
import shutil
from datetime import datetime, timedelta
from functools import partial

import duckdb
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from canen_db.filters import definitions
from canen_db.filters.compose import compose
from tests.oracles import filters as oracle

ALL_FILTERS = oracle.BUILT_IN | oracle.FORMS
SCHEMA = {
    "region": pl.String,
    "user_id": pl.String,
    "created_at": pl.Datetime,
    "length": pl.Int32,
    "text": pl.String,
    "lang": pl.String,
}

new_years = st.builds(
    lambda year, tick: datetime(year, 1, 1) - timedelta(microseconds=tick),
    st.integers(2010, 2021) | st.integers(2010, 2021) | st.integers(1990, 2030),
    st.integers(0, 1),
)
tweets = st.fixed_dictionaries(
    {
        "region": st.sampled_from("AB"),
        "user_id": st.sampled_from([*"aaaabbcdefg", None]),
        "created_at": new_years | new_years | st.none(),
        "length": st.integers(1, 4) | st.integers(1, 30),
        "text": st.sampled_from(["a", "A!", "b", "c", "d", "damn", "Damn, damn"]),
        "lang": st.sampled_from(["en", "fr", None]),
    }
)
corpora = st.lists(tweets, min_size=1, max_size=40)


def then(a, b, rows):
    return b(a(rows))


def joined(sides):
    return st.one_of(
        st.builds(
            lambda a, b: (f"({a[0]}) & ({b[0]})", partial(oracle.both, a[1], b[1])), sides, sides
        ),
        st.builds(
            lambda a, b: (f"({a[0]}) then ({b[0]})", partial(then, a[1], b[1])), sides, sides
        ),
    )


compositions = joined(
    st.recursive(st.sampled_from(sorted(ALL_FILTERS.items())), joined, max_leaves=2)
)


@pytest.fixture(scope="module")
def con(blank, tmp_path_factory):
    with duckdb.connect(shutil.copy(blank, tmp_path_factory.mktemp("oracle") / "o.duckdb")) as con:
        yield con


def fill(con, rows):
    frame = pl.DataFrame(rows, schema=SCHEMA).with_row_index("tweet_key")
    frame = frame.with_columns(tweet_id=pl.col("tweet_key").cast(pl.String))
    con.register("frame", frame.to_arrow())
    con.execute(
        "delete from internal.tweets; insert into internal.tweets by name select *, "
        "'tweet' as kind, 1 as source_id, 1 as position, tweet_key as digest from frame"
    )
    return frame.to_dicts()


def kept(con, expression, seed=0):
    sql = f"from filters.{expression}" if expression in oracle.BUILT_IN and not seed else None
    sql = sql or compose(expression, definitions.stored(con), seed).sql
    return sorted(key for (key,) in con.sql(f"select tweet_key from ({sql})").fetchall())


def keys(rows):
    return sorted(tweet["tweet_key"] for tweet in rows)


def test_the_oracle_covers_every_built_in_filter_and_form():
    covered = {expression.partition("(")[0] for expression in ALL_FILTERS}
    assert covered == {definition.name for definition in definitions.built_in()}


@settings(max_examples=40)
@given(corpora)
def test_each_filter_keeps_what_the_oracle_keeps(con, rows):
    rows = fill(con, rows)
    for expression, expected in ALL_FILTERS.items():
        assert kept(con, expression) == keys(expected(rows)), expression


@settings(max_examples=60)
@given(corpora, compositions)
def test_compositions_keep_what_the_oracle_keeps(con, rows, composition):
    expression, expected = composition
    assert keys(expected(fill(con, rows))) == kept(con, expression)


@pytest.fixture
def prolific(con):
    """Users on both sides of each threshold of the user bands and the caps."""
    rng = random.Random(0)
    sizes = [1, 99, 100, 101, 999, 1000, 1001]
    rows = [
        ("A", str(size), datetime(2020, 1, 1), rng.randint(1, 40))
        for size in sizes
        for _ in range(size)
    ]
    # An author's tweets are counted separately in each region.
    rows += [("B", "1001", datetime(2020, 1, 1), 5)] * 3
    return fill(con, [dict(zip(SCHEMA, (*row, "a", "en"), strict=True)) for row in rows])


def test_filters_are_right_at_their_thresholds(con, prolific):
    for name, expected in oracle.BUILT_IN.items():
        assert kept(con, name) == keys(expected(prolific)), name
    bands = [
        kept(con, name) for name in ("users_under_100", "users_100_to_1000", "users_over_1000")
    ]
    assert list(map(len, bands)) == [1 + 99 + 3, 100 + 101 + 999 + 1000, 1001]
    assert set(kept(con, "cap_100")) < set(kept(con, "cap_1000"))


def test_a_seed_redraws_random_filters_unless_they_name_their_own(con, prolific):
    assert kept(con, "cap_100", seed=3) == keys(oracle.cap(100, prolific, seed=3))
    assert kept(con, "cap_100", seed=3) != kept(con, "cap_100")
    assert kept(con, "sample(0.5)", seed=3) == keys(oracle.sample(0.5, prolific, seed=3))
    assert kept(con, "sample(0.5, seed := 1.0)", seed=3) == keys(
        oracle.sample(0.5, prolific, seed=1)
    )


def test_intersection_binds_tighter_than_then(con, prolific):
    long, capped, half = (
        ALL_FILTERS["length_q75"],
        ALL_FILTERS["cap_100"],
        ALL_FILTERS["length_q50"],
    )
    expected = keys(oracle.both(capped, half, long(prolific)))
    assert kept(con, "length_q75 then cap_100 & length_q50") == expected
    assert kept(con, "(length_q75 then cap_100) & length_q50") != expected
