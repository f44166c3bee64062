"""A tweet that overlapping collection boxes put in two regions."""

import shutil

import polars as pl
import pytest

from canen_db import Corpus
from tests.making import QUICK, one, topic_tweets

TWEETS = pl.DataFrame(topic_tweets(300)).drop("region")


@pytest.fixture(scope="module")
def files(blank, tmp_path_factory):
    """Two databases of the same 300 tweets. In the first, 100 tweets are in both regions."""
    paths = []
    for start in (100, 200):
        corpus = Corpus(shutil.copy(blank, tmp_path_factory.mktemp("overlap") / "o.duckdb"))
        corpus.ingest(TWEETS[start:], region="West")
        corpus.ingest(TWEETS[:200], region="East")
        paths.append(corpus.path)
    return paths


@pytest.fixture
def both(files, tmp_path):
    return [Corpus(shutil.copy(path, tmp_path / f"{n}.duckdb")) for n, path in enumerate(files)]


def test_ingest_says_how_many_tweets_the_regions_share(corpus, capsys):
    corpus.ingest(TWEETS[:200], region="East")
    assert "overlap" not in capsys.readouterr().err
    corpus.ingest(TWEETS[100:], region="West")
    assert "100 in East and West" in capsys.readouterr().err


def test_pooling_gives_the_model_and_the_control_of_a_corpus_with_no_overlap(both):
    found = []
    for corpus in both:
        corpus.train(["all_tweets", "years(2012, 2015)"], region="all", controls=True, **QUICK)
        found.append(corpus.sql("select n_tweets, n_tokens, content from models").rows())
    assert found[0] == found[1]
    assert [n_tweets for n_tweets, *_ in found[0][:2]] == [300, 120]
    control = both[0].sql("from models where is_control").row(0, named=True)
    assert one(both[0], f"select count(*) from ({control['selection_sql']})") == control["n_tweets"]


def test_a_tweet_counts_in_each_region_and_once_in_all_whichever_copy_is_selected(both):
    corpus = both[0]
    corpus.add_filter("western", "region = 'West'")
    models = corpus.train(["all_tweets", "western"], regions=["West", "all"], **QUICK)
    assert [model.n_tweets for model in models] == [200, 300, 200, 200]
    kept = corpus.show_filter("all_tweets").kept
    assert kept.select("region", "n_tweets").rows() == [("East", 200), ("West", 200), ("all", 300)]
    assert sorted(corpus.stream()) == sorted(both[1].stream())


def test_an_intersection_keeps_a_tweet_only_if_one_copy_passes_both_sides(both):
    corpus = both[0]
    corpus.add_filter("western", "region = 'West'")
    corpus.add_filter("east_or_late", "region = 'East' or tweet_id::int >= 150")
    (model,) = corpus.train("western & east_or_late", region="all", **QUICK)
    assert model.n_tweets == 150


def test_groups_that_cut_across_regions_count_a_tweet_once(both):
    found = [
        corpus.discover("true", group_by="year(created_at) < 2017", min_uses=5, **QUICK)
        for corpus in both
    ]
    assert found[0].equals(found[1])


def test_the_same_words_with_no_id_author_or_time_are_two_tweets(corpus, capsys):
    for region in ("East", "West"):
        corpus.ingest(pl.DataFrame({"text": ["good morning"]}), region=region)
    assert "overlap" not in capsys.readouterr().err
    assert len(list(corpus.stream())) == 2
