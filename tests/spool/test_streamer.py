import gc
from collections import Counter

import pytest
from gensim.models import Word2Vec

from canen_db import CanenError
from tests.making import topic_tweets


def test_each_pass_has_every_sentence_once_in_a_new_seeded_order(topics, monkeypatch):
    monkeypatch.setattr("canen_db.spool.streamer._TWEETS_PER_BATCH", 7)
    tweets = topic_tweets()
    expected = sorted(
        text.split()
        for text, region in zip(tweets["text"], tweets["region"], strict=True)
        if region == "East"
    )
    streamer = topics.stream(region="East")
    first, second = list(streamer), list(streamer)
    assert sorted(first) == sorted(second) == expected
    assert first != second
    assert list(topics.stream(region="East")) == first
    assert list(topics.stream(region="East", seed=1)) != first
    counts = Counter(word for sentence in expected for word in sentence)
    assert dict(zip(streamer.words, streamer.counts, strict=True)) == counts


def test_a_sentence_never_runs_into_the_next(corpus, load):
    load(text=["Cats purr. The. Dogs bark!", "the", "Birds"])
    assert sorted(corpus.stream()) == [["bird"], ["cat", "purr"], ["dog", "bark"]]
    assert sorted(corpus.stream("length_q75", profile="raw")) == [
        ["Cats", "purr.", "The.", "Dogs", "bark!"]
    ]


def test_a_sentence_too_long_for_gensim_is_cut_and_loses_nothing(corpus, load):
    load(text=["cat dog " * 10_001])
    assert list(map(len, corpus.stream())) == [10_000, 10_000, 2]


def test_gensim_trains_on_it_while_the_database_is_free(topics):
    streamer = topics.stream("cap(20)", region="West")
    topics.add_filter("written_meanwhile", "true")
    model = Word2Vec(streamer, vector_size=4, min_count=1, workers=1)
    assert model.corpus_count == len(topics.select("cap(20)").filter("region = 'West'").pl())


def test_the_spool_goes_when_the_streamer_does(topics):
    passing = iter(topics.stream())
    gc.collect()
    assert len(list(topics.path.parent.glob("*.tmp-*"))) == 1
    assert len(list(passing)) == 900
    del passing
    gc.collect()
    assert not list(topics.path.parent.glob("*.tmp-*"))


def test_an_empty_selection_is_not_streamed(topics):
    with pytest.raises(CanenError, match=r"years\(1990, 1991\) in all is empty"):
        topics.stream("years(1990, 1991)")
