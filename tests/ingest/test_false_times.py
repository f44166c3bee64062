"""A tweet with a placeholder time or a future time is stored with no date."""

import hashlib
from datetime import datetime

import pytest

from tests.making import counts, one, write


def load_dates(corpus, folder, dates, name="t.csv"):
    rows = "".join(f"tweet {number},{date}\n" for number, date in enumerate(dates))
    return corpus.ingest(write(folder, name, "text,date\n" + rows))[0]


@pytest.mark.parametrize(
    "false_time",
    ["1970-01-01T00:00:00Z", "1969-12-31 19:00:00", "1900-01-01", "2935-06-01", "9999-12-31"],
)
def test_a_tweet_with_a_false_time_is_stored_with_no_date(corpus, tmp_path, capsys, false_time):
    source = load_dates(corpus, tmp_path, ["2020-03-01", false_time])
    assert counts(source) == (2, 0, 0, 0)
    dates = corpus.sql("select created_at from tweets order by text")["created_at"]
    assert dates.to_list() == [datetime(2020, 3, 1), None]
    assert "stored 1 tweet with no date" in capsys.readouterr().err


def test_epoch_seconds_read_as_milliseconds_are_not_stored_as_dates(corpus, tmp_path, capsys):
    dates = ["2020-03-01", "1970-01-01", "1970-01-19 07:43:40"]
    load_dates(corpus, tmp_path, dates)
    assert corpus.sql("select year, n_tweets from corpus_by_year").rows() == [(2020, 1), (None, 2)]
    capsys.readouterr()
    assert counts(load_dates(corpus, tmp_path, dates)) == (0, 3, 0, 0)
    assert "with no date" not in capsys.readouterr().err


def test_a_historical_corpus_keeps_dates_that_look_like_placeholders(corpus, tmp_path):
    load_dates(corpus, tmp_path, ["1900-01-01", "1910-01-01", "1960-01-01"])
    load_dates(corpus, tmp_path, ["1970-01-01"], "later.csv")
    assert corpus.sql("from corpus_by_year")["year"].to_list() == [1900, 1910, 1960, 1970]


def test_a_derived_id_uses_the_false_time_as_the_first_release_did(corpus, tmp_path):
    load_dates(corpus, tmp_path, ["2935-06-01"])
    microseconds = (datetime(2935, 6, 1) - datetime(1970, 1, 1)).days * 86_400 * 10**6
    content = hashlib.md5(f"\x1f{microseconds}\x1ftweet 0".encode()).hexdigest()
    assert one(corpus, "select tweet_id from tweets") == f"{content[:24]}-1"
