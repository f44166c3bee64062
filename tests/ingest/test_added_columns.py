"""Loading the same tweets again with more columns."""

import json
import random
import shutil

import polars as pl
import pytest

from canen_db import CanenError, Corpus
from tests.making import QUICK, counts, one, topic_tweets, write


def stored(corpus):
    rows = corpus.sql("select tweet_id, lang, followers, extra from tweets order by all").rows()
    return [
        (*row, {k: v for k, v in json.loads(extra or "{}").items() if v}) for *row, extra in rows
    ]


@pytest.mark.parametrize("ids", [("id,", "1,", "2,"), ("", "", "")])
def test_reloading_adds_new_columns_and_keeps_stored_values(corpus, tmp_path, capsys, ids):
    corpus.ingest(write(tmp_path, "t.csv", "{}text,party\n{}cat,D\n{}dog,\n".format(*ids)))
    more = "{}text,party,gender,age,lang\n{}cat,R,f,31,en\n{}dog,I,m,,en\n".format(*ids)
    (source,) = corpus.ingest(write(tmp_path, "t.csv", more))
    assert counts(source) == (0, 2, 0, 0)
    columns = "text, lang, extra ->> 'party', extra ->> 'gender', extra ->> 'age'"
    assert corpus.sql(f"select {columns} from tweets order by text").rows() == [
        ("cat", "en", "D", "f", "31"),
        ("dog", "en", "I", "m", None),
    ]
    said = capsys.readouterr().err
    assert "age for 1 tweet, gender for 2 tweets, lang for 2 tweets, party for 1 tweet" in said
    assert "In 1 duplicate, a value differs" in said


def test_an_added_column_can_mark_a_tweet_as_a_reply(corpus, capsys):
    tweets = pl.DataFrame({"id": ["1", "2"], "text": ["cat", "dog"]})
    corpus.ingest(tweets)
    (added,) = corpus.ingest(tweets.with_columns(kind=pl.Series(["reply", "tweet"])))
    assert "kind for 1 tweet" in capsys.readouterr().err
    assert corpus.sql("from tweets order by text")["kind"].to_list() == ["reply", "tweet"]
    corpus.drop_source(added.source_id)
    assert set(corpus.sql("from tweets")["kind"]) == {"tweet"}


@pytest.mark.parametrize(
    ("first", "added"), [(["user"], "created_at"), (["user"], "id"), (["id"], "user")]
)
def test_a_column_that_would_change_the_tweets_identity_is_refused_with_the_remedy(
    corpus, first, added
):
    tweets = pl.DataFrame(topic_tweets(20))
    corpus.ingest(tweets.select("text", *first))
    with pytest.raises(CanenError, match=r"drop_source\(1\)"):
        corpus.ingest(tweets.select("text", *first, added))
    others = tweets.select(pl.col("text") + " too", *first, added)
    corpus.ingest(others, region="Elsewhere")
    assert one(corpus, "select count(*) from tweets") == 40


def test_adding_a_column_makes_models_stale(topics, trained):
    topics.add_filter("not_men", "(extra ->> 'gender') is distinct from 'm'")
    topics.train(["not_men", "all_tweets"], regions="East", **QUICK)
    tweets = pl.DataFrame(topic_tweets())
    (added,) = topics.ingest(tweets.with_columns(gender=pl.Series(["f", "m"] * 450)))
    assert one(topics, "select count(*) from models where is_current") == 0
    models = topics.train(["not_men", "all_tweets"], regions="East", **QUICK)
    assert ([model.n_tweets for model in models], len(trained)) == ([150, 300], 2)
    topics.drop_source(added.source_id)
    assert one(topics, "select n_tweets from models where is_current and filter = 'not_men'") == 300


@pytest.mark.parametrize("seed", range(4))
def test_each_value_comes_from_the_earliest_remaining_source_that_has_it(
    blank, tmp_path, monkeypatch, seed
):
    monkeypatch.setattr("canen_db.ingest.duplicates.KEYS_PER_BATCH", 3)
    rng, corpus = random.Random(seed), Corpus(shutil.copy(blank, tmp_path / "t.duckdb"))
    choices = {"lang": ["en", "fr"], "followers": [1, 2], "age": ["30", "40"], 'a."b': ["x", "y"]}
    files = {}

    def expected():
        firsts = {}
        for row in (row for rows in files.values() for row in rows):
            known = firsts.setdefault(row["id"], {})
            known |= {k: v for k, v in row.items() if v and k not in (*known, "id", "text")}
        return [
            (key, own.pop("lang", None), own.pop("followers", None), own)
            for key, own in sorted(firsts.items())
        ]

    for step in range(7):
        if step in (3, 5, 6):
            corpus.drop_source(dropped := rng.choice(list(files)))
            del files[dropped]
        else:
            names = rng.sample(list(choices), 2)
            rows = [
                {"id": key, "text": "cat"} | {n: rng.choice([None, *choices[n]]) for n in names}
                for key in rng.choices("12345", k=6)
            ]
            pl.DataFrame(rows).write_csv(path := tmp_path / f"{step}.csv")
            corpus.ingest(path)
            files[path] = rows
        assert stored(corpus) == expected()
