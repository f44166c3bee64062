"""What becomes of each record."""

from datetime import datetime

import polars as pl
import pytest

from canen_db import CanenError
from canen_db.ingest.length import length
from tests.making import one, write


def counts(source):
    parts = (source.n_stored, source.n_duplicate, source.n_skipped, source.n_rejected)
    assert sum(parts) == source.n_read
    return parts


def test_a_known_id_is_a_duplicate_or_a_conflict_within_its_region(corpus, load):
    first = load(id=["1", "1", "1", "1"], user=["a", "a", "b", "a"], text=["x", "x", "x", "y"])
    assert counts(first) == (1, 1, 0, 2)
    second = load(
        id=["1", "1", "1"], user=["a"] * 3, text=["y", "x", "z"], region=[None, None, "B"]
    )
    assert counts(second) == (1, 1, 0, 1)
    assert corpus.sql("select region, text from tweets order by 1").rows() == [
        ("B", "z"),
        ("unknown", "x"),
    ]
    rejects = corpus.sql("select position, record ->> 'text' from rejects order by source_id, 1")
    assert rejects.rows() == [(3, "x"), (4, "y"), (1, "y")]


def test_without_ids_true_repeats_stay_and_a_second_load_adds_nothing(corpus, load):
    assert counts(load(user=["a", "a", "b"], text=["x", "x", "x"])) == (3, 0, 0, 0)
    assert counts(load(user=["b", "a", "a"], text=["x", "x", "x"])) == (0, 3, 0, 0)
    assert counts(load(user=["a", "a", "a"], text=["x", "x", "x"])) == (1, 2, 0, 0)
    assert one(corpus, "select count(distinct tweet_id) from tweets") == 4


@pytest.mark.parametrize(
    ("columns", "kinds"),
    [
        ({}, ["retweet", "tweet"]),
        ({"retweeted": [False, False]}, ["retweet", "tweet"]),
        ({"is_retweet": [False, True]}, ["tweet", "retweet"]),
        ({"is_retweet": [None, "FALSE"]}, ["retweet", "tweet"]),
        ({"retweeted_status_id": ["NA", "17"]}, ["tweet", "retweet"]),
        ({"kind": ["Quoted", "reply"]}, ["quote", "reply"]),
        ({"in_reply_to_status_id": [None, 5]}, ["retweet", "reply"]),
        ({"is_quote_status": [True, True]}, ["retweet", "quote"]),
    ],
)
def test_a_field_decides_the_kind_and_otherwise_the_text(corpus, tmp_path, columns, kinds):
    path = tmp_path / "t.parquet"
    pl.DataFrame({"id": [1, 2], "text": ["RT @a: x", "y RT @a"]} | columns).write_parquet(path)
    n_retweets = kinds.count("retweet")
    assert counts(corpus.ingest(path)[0]) == (2 - n_retweets, 0, n_retweets, 0)
    corpus.ingest(path, keep_retweets=True)
    assert corpus.sql("select kind from tweets order by tweet_id")["kind"].to_list() == kinds


def test_a_file_of_nothing_but_retweets_is_counted(load):
    assert counts(load(text=["RT @a: x"])) == (0, 0, 1, 0)


def test_entities_are_unescaped_once(corpus, load):
    load(text=["a &amp; b &lt;3 &gt; &amp;amp; &amp;lt; &copy;"])
    assert one(corpus, "select text from tweets") == "a & b <3 > &amp; &lt; &copy;"


def test_a_bad_value_rejects_its_record_and_keeps_it(corpus, load):
    source = load(
        text=["good", " ", "b", "c", "d"],
        date=["2020-02-29", None, "2021-02-29", None, None],
        followers=["1,234", None, None, "many", None],
        region=["NA", None, None, None, "all"],
    )
    assert counts(source) == (1, 0, 0, 4)
    assert corpus.sql("select followers, region from tweets").rows() == [(1234, "NA")]
    rejects = corpus.sql("select reason, record ->> 'text' from rejects order by position").rows()
    causes = ["no text", "'2021-02-29' is not a date", "'many' is not a whole", "region is 'all'"]
    assert [text for _, text in rejects] == [" ", "b", "c", "d"]
    assert all(cause in reason for cause, (reason, _) in zip(causes, rejects, strict=True))


def test_the_region_option_wins_and_the_column_is_kept(corpus, tmp_path):
    path = write(tmp_path, "t.csv", "text,region\nx,There")
    with pytest.raises(CanenError, match="cannot be named 'all'"):
        corpus.ingest(path, region="all")
    corpus.ingest(path, region="O'Hare")
    assert corpus.sql("select region, extra ->> 'region' from tweets").rows() == [
        ("O'Hare", "There")
    ]


def test_regions_that_differ_only_in_case_are_one(corpus, load):
    load(text=[*"abcd"], region=["south", "South", "South ", "Unknown"])
    load(text=[*"efg"], region=["SOUTH"] * 3)
    sizes = corpus.sql("select region, n_tweets from corpus_by_region").rows()
    assert sizes == [("South", 6), ("unknown", 1)]


def test_every_spelling_of_a_time_gives_the_same_utc(corpus, load):
    spellings = [
        "2020-01-01T02:30:00Z",
        "2020-01-01 02:30",
        "2020/01/01 02:30:00 UTC",
        "2019-12-31T21:30:00-05:00",
        "2020-01-01 08:00:00.000+0530",
        "Wed Jan 01 02:30:00 +0000 2020",
        "Wed Jan 1 02:30:00 UTC 2020",
        "Tue, 31 Dec 2019 21:30:00 -0500",
        "January 1, 2020 2:30 AM",
        "Dec 31, 2019 9:30 pm -05",
        "31.12.2019 21:30 -05:00",
        "1/1/20 02:30",
        "1577845800",
        "1577845800.0",
        "1577845800000",
    ]
    load(text=spellings, created_at=spellings)
    stored = dict(corpus.sql("select text, created_at from tweets").rows())
    assert stored == dict.fromkeys(spellings, datetime(2020, 1, 1, 2, 30))


@pytest.mark.parametrize(
    "bad", ["0001-01-01", "2020", "43831.5", "2020-01-01 25:00", "Wed Jan 01 02:30:00 PDT 2020"]
)
def test_what_is_not_surely_a_time_is_rejected(load, bad):
    assert counts(load(text=["a", "b"], date=["2020-01-01", bad])) == (1, 0, 0, 1)


def test_the_order_of_day_and_month_is_never_guessed(corpus, load, tmp_path):
    load(text=["a", "b"], date=["03/04/2020", "13/04/2020"])
    load(text=["c", "d"], date=["04/03/2020", "04/13/2020"])
    path = write(tmp_path, "t.csv", "text,date\ne,03/04/2020")
    with pytest.raises(CanenError, match="03/04/2020 could have the day or the month first"):
        corpus.ingest(path)
    with pytest.raises(CanenError, match="some dates have the day first"):
        load(text=["f", "g"], date=["13/04/2020", "04/13/2020"])
    corpus.ingest(path, date_format="%d/%m/%Y")
    days = corpus.sql("select strftime(created_at, '%m-%d') as day from tweets order by text")
    assert days["day"].to_list() == ["04-03", "04-13", "04-03", "04-13", "04-03"]


def test_a_zones_name_is_never_dropped(corpus, tmp_path):
    path = write(tmp_path, "t.csv", "text,date\na,2020-12-31 22:00 EST")
    with pytest.raises(CanenError, match="%Z"):
        corpus.ingest(path, date_format="%Y-%m-%d %H:%M %Z")


def test_the_short_text_serves_where_the_full_one_is_missing(corpus, load):
    load(text=["cut…", "short"], full_text=["cut no more", None])
    assert corpus.sql("select text from tweets order by 1")["text"].to_list() == [
        "cut no more",
        "short",
    ]


def test_loading_again_with_other_options_never_doubles_silently(corpus, tmp_path, capsys):
    path = write(tmp_path, "t.csv", "text,posted\na,2020-01-01")
    corpus.ingest(path)
    with pytest.raises(CanenError, match="stored twice"):
        corpus.ingest(path, map={"created_at": "posted"})
    assert one(corpus, "select count(*) from tweets") == 1
    corpus.ingest(path, region="Here")
    assert "loaded before with other options" in capsys.readouterr().err


def test_a_date_column_and_a_time_column_make_one_time(corpus, load):
    load(text=["a"], date=["2020-05-06"], time=["19:08:09"])
    assert one(corpus, "select created_at from tweets") == datetime(2020, 5, 6, 19, 8, 9)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hello, world!", "Hello , world !"),
        ("I don’t know; it's $3.50.", "I do n't know ; it 's $ 3.50 ."),
        ("@a_b's #tag https://t.co/a?b=c.", "@a_b 's #tag link ."),
        (
            "Mr. X (U.S.) cannot... well-known déception",
            "Mr. X ( U.S. ) can not ... well-known déception",
        ),
    ],
)
def test_length_counts_treebank_tokens(text, tokens):
    assert pl.select(length(pl.lit(text))).item() == len(tokens.split())
