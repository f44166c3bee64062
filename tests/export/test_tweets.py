"""Exports, read back with other programs' readers."""

import csv
import gzip
import json
import shutil
from datetime import UTC, datetime

import pyarrow.parquet as pq
import pytest

from canen_db import CanenError, Corpus

TEXTS = ["=1+1", "@you hi", "-5", " +x", "'=quoted", 'a "b",\nc &amp; é 🙂', "'tis"]
TIME = datetime(2020, 2, 29, 23, 30, 5, 120_000)
STORED = "select * exclude (tweet_key, source_id) from tweets order by tweet_id"


@pytest.fixture
def filled(corpus, load):
    load(
        id=[str(1231600000000000001 + n) for n in range(7)],
        text=[text.replace("&", "&amp;") for text in TEXTS],
        user=["=u"] * 7,
        date=[TIME] * 6 + [None],
        region=["North"] * 7,
        party=["D"] * 7,
    )
    return corpus


def test_parquet_and_json_lines_hold_every_value_unchanged(filled, tmp_path):
    filled.export_tweets(tmp_path / "t.parquet")
    filled.export_tweets(tmp_path / "t.jsonl.gz")
    table = pq.read_table(tmp_path / "t.parquet").to_pylist()
    lines = list(
        map(json.loads, gzip.decompress((tmp_path / "t.jsonl.gz").read_bytes()).splitlines())
    )
    assert [row["text"] for row in table] == [row["text"] for row in lines] == TEXTS
    time = datetime.fromisoformat(lines[0]["created_at"])
    assert table[0]["created_at"] == time == TIME.replace(tzinfo=UTC)
    assert json.loads(table[0]["extra"]) == lines[0]["extra"] == {"party": "D"}
    assert table[0]["tweet_id"] == lines[0]["tweet_id"] == "1231600000000000001"


def test_in_csv_nothing_is_a_formula(filled, tmp_path, capsys):
    filled.export_tweets(tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == [f"'{text}" for text in TEXTS[:5]] + TEXTS[5:]
    assert {row["user_id"] for row in rows} == {"'=u"}
    assert "apostrophe before 12 texts" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["t.parquet", "t.csv", "t.jsonl", "t.csv.zst"])
def test_an_export_loads_as_the_same_tweets(filled, blank, tmp_path, name):
    filled.export_tweets(tmp_path / name)
    again = Corpus(shutil.copy(blank, tmp_path / "again.duckdb"))
    again.ingest(tmp_path / name)
    assert again.sql(STORED).rows() == filled.sql(STORED).rows()


def test_ids_are_those_that_can_be_hydrated_each_once(corpus, load, tmp_path, capsys):
    load(id=["10", "9", "9", None], text=[*"abbc"], region=[*"AABC"])
    corpus.export_tweets(tmp_path / "ids.txt", format="ids")
    assert (tmp_path / "ids.txt").read_text() == "9\n10\n"
    assert "Left out 1 tweet that came with no id" in capsys.readouterr().err
    with pytest.raises(CanenError, match="no tweet that came with an id"):
        corpus.export_tweets(tmp_path / "none.ids", region="C")


def test_tokens_are_the_sentences_that_a_model_trains_on(corpus, load, tmp_path):
    load(text=["The cats sat. Dogs ran!", "Left out", "Birds https://t.co/x"], region=[*"ABA"])
    corpus.export_tweets(tmp_path / "t.txt", format="tokens", region="A")
    assert sorted((tmp_path / "t.txt").read_text().splitlines()) == ["bird", "cat sat", "dog ran"]


def test_the_export_follows_the_filter_and_the_seed(topics, tmp_path):
    topics.export_tweets(tmp_path / "t.ids", filter="sample(0.3)", region="East", seed=4)
    chosen = topics.select("sample(0.3)", seed=4).filter("region = 'East'").pl()["tweet_id"]
    assert (tmp_path / "t.ids").read_text().split() == sorted(chosen, key=int)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("old.csv", {}, "exists.*replace=True"),
        ("old.csv", {"replace": True, "filter": "years(1990, 1991)"}, "is empty"),
        ("test.duckdb", {"replace": True, "format": "csv"}, "the database itself"),
        ("t.txt", {}, "Cannot tell the format"),
        ("t.txt", {"format": "txt"}, "There is no format 'txt'"),
        ("t.csv.xz", {}, "does not write .xz"),
        ("t.txt", {"format": "token"}, "Did you mean 'tokens'"),
        ("t.csv", {"region": "north"}, "Did you mean 'North'"),
        ("no/t.csv", {}, "no folder"),
    ],
)
def test_a_refused_export_touches_no_file(filled, tmp_path, name, options, cause):
    (tmp_path / "old.csv").write_text("kept")
    before = sorted(tmp_path.iterdir())
    with pytest.raises(CanenError, match=cause):
        filled.export_tweets(tmp_path / name, **options)
    assert (sorted(tmp_path.iterdir()), (tmp_path / "old.csv").read_text()) == (before, "kept")
