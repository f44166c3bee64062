"""Dropping sources, and dry runs."""

import random
import shutil
from datetime import datetime

import polars as pl
import pytest

from canen_db import CanenError, Corpus
from tests.making import QUICK, one, write

STATE = [
    "select t.* exclude (tweet_key, source_id), path from tweets t join sources using (source_id)",
    "select * exclude (source_id, ingested_at) from sources",
    "select * exclude (source_id) from rejects",
    "select region, tweet_id, position, word from tokens left join tweets using (tweet_key)",
]


def state(corpus):
    corpus.stream(profile="raw")
    return [corpus.sql(f"{query} order by all").rows() for query in STATE]


def clashing_file(rng, folder, name):
    """Few ids, texts and spellings, so that duplicates and conflicts are common."""
    options = (["1", "2", "3", ""], ["one", "two"], ["north", "North", "South"], ["5", "6", "x"])
    lines = [",".join(map(rng.choice, options)) for _ in range(rng.randint(3, 8))]
    return write(folder, name, "\n".join(["id,text,region,followers", f"{name},a,,1", *lines, ""]))


@pytest.mark.parametrize("seed", range(6))
def test_a_drop_leaves_what_the_other_files_would_have_given(corpus, blank, tmp_path, seed):
    rng = random.Random(seed)
    files = [clashing_file(rng, tmp_path, f"{number}.csv") for number in range(6)]
    corpus.ingest(files[:2])
    corpus.ingest(files[2:5])
    state(corpus)
    dropped = [files[seed % 2], *rng.sample(files[2:5], 2)]
    corpus.drop_source(dropped[0])
    corpus.ingest(files[5])
    corpus.drop_source(*dropped[1:])

    fresh = Corpus(shutil.copy(blank, tmp_path / "fresh.duckdb"))
    for file in files:
        if file not in dropped:
            fresh.ingest(file)
    assert state(corpus) == state(fresh)


def test_the_first_post_of_a_page_stays_stored_when_its_region_changes_case(corpus, tmp_path):
    for region in ("North", "NORTH"):
        corpus.ingest(pl.DataFrame({"text": [region]}), region=region)
    page = '{"data": [{"id": 1, "text": "first"}, {"id": 1, "text": "second"}]}\n'
    corpus.ingest(write(tmp_path, "page.jsonl", page), region="north")
    corpus.drop_source(1)
    corpus.drop_source(2)
    assert corpus.sql("select region, text from tweets").rows() == [("north", "first")]


def test_a_drop_makes_models_current_again_only_if_the_tweets_are_the_same(topics):
    topics.train(regions="North", **QUICK)
    (mistake,) = topics.ingest(pl.DataFrame({"text": ["oops"]}))
    assert not one(topics, "select is_current from models")
    topics.drop_source(mistake.source_id)
    assert one(topics, "select is_current from models")

    # The number of tweets stays the same, but some texts change.
    other = topics.sql("select tweet_id, user_id, region, text from tweets")
    topics.ingest(other.with_columns(pl.col("text").str.replace("apple", "snow")))
    topics.drop_source(1)
    assert topics.sql("select (select count(*) from tweets), is_current from models").rows() == [
        (900, False)
    ]


@pytest.mark.parametrize(
    ("named", "left"),
    [
        ("2", ["a/1.csv", "ab/1.csv", "a/1.csv"]),
        ("a/1.csv", ["a/2.csv", "ab/1.csv"]),
        ("a", ["ab/1.csv"]),
        ("*/1.csv", ["a/2.csv"]),
    ],
)
def test_a_source_is_named_by_id_path_folder_or_pattern(corpus, tmp_path, monkeypatch, named, left):
    monkeypatch.chdir(tmp_path)
    for name in ("a/1.csv", "a/2.csv", "ab/1.csv", "a/1.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        corpus.ingest(write(tmp_path, name, f"text\n{name}\n"))
    with pytest.raises(CanenError, match="There is no source '9'"):
        corpus.drop_source(named, 9)
    corpus.drop_source(named)
    assert corpus.list_sources()["path"].to_list() == [str(tmp_path / name) for name in left]
    assert set(corpus.sql("select text from tweets")["text"]) == set(left)


def test_a_dry_run_shows_what_a_load_would_store(corpus, tmp_path, capsys):
    table = "Tweet;Date;party\nRT @a: x;;\n;;R\n" + "".join(
        f"n{day};03/{day:02}/2020;D\n" for day in range(8, 15)
    )
    (preview,) = corpus.ingest(write(tmp_path, "t.csv", table), dry_run=True)
    assert (preview.format, preview.extra) == ("semicolon-separated", ["party"])
    assert preview.mapping == {"text": ["Tweet"], "created_at": ["Date"]}
    assert (preview.n_read, preview.n_skipped, preview.n_rejected) == (9, 1, 1)
    assert preview.rows.select("text", "created_at").rows() == [
        (f"n{day}", datetime(2020, 3, day)) for day in range(8, 13)
    ]
    assert "position 3 would be rejected because it has no text" in capsys.readouterr().err
    assert one(corpus, "select count(*) from sources") == 0


def test_a_dry_run_reads_only_the_start_and_warns_of_unresolved_problems(
    corpus, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("canen_db.ingest.table.BYTES_PER_CHUNK", 20)
    path = write(tmp_path, "t.csv", "text,date\n" + "a,03/04/2020\n" * 9)
    (preview,) = corpus.ingest(path, dry_run=True)
    assert (preview.n_read, preview.is_whole) == (2, False)
    assert "unless later records resolve" in capsys.readouterr().err


def test_a_regions_letter_case_does_not_let_a_file_be_stored_twice(corpus, tmp_path):
    file = write(tmp_path, "a.csv", "user,text\nann,one\nbob,two\n")
    corpus.ingest(file, region="Montreal")
    with pytest.raises(CanenError, match="stored twice"):
        corpus.ingest(file, region="montreal", map={"user_id": ""})
