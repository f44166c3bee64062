import shutil
from collections import Counter

import numpy as np
import polars as pl
import pytest
from gensim.models import Word2Vec

from canen_db import CanenError, Corpus
from tests.making import QUICK, TOPICS, Loader, one, topic_tweets


def test_a_model_equals_gensim_run_by_hand_with_the_papers_parameters(topics):
    (model,) = topics.train(regions="East", seed=3, workers=1)
    streamer = topics.stream(region="East", seed=3)
    expected = Word2Vec(
        sg=1, vector_size=100, window=5, min_count=5, negative=5, seed=3, workers=1, sorted_vocab=0
    )
    expected.build_vocab_from_freq(dict(zip(streamer.words, streamer.counts.tolist(), strict=True)))
    expected.train(streamer, total_words=streamer.n_tokens, epochs=30)
    assert model.wv.index_to_key == expected.wv.index_to_key
    np.testing.assert_array_equal(model.wv.vectors, expected.wv.vectors)


@pytest.mark.parametrize("extra", [{}, {"cbow": True}, {"hs": True, "negative": 0}, {"threads": 2}])
def test_a_model_learns_the_topics(topics, extra):
    (model,) = topics.train(regions="all", **QUICK | {"epochs": 10} | extra)
    for topic in TOPICS:
        assert {word for word, _ in model.wv.most_similar(topic[0], topn=7)} == set(topic[1:])


def test_sizes_are_those_of_the_selection(corpus, load):
    texts = ["cat dog cat dog", "cat dog rare", "the", "cat bird"]
    load(text=texts, user=["a", "a", "b", None])
    (model,) = corpus.train(min_count=3, **QUICK)
    assert (model.region, model.n_users, model.n_tweets) == ("unknown", 2, 4)
    assert (model.n_tokens, model.vocab_size) == (4 + 3, 2)
    assert one(corpus, "select n_tokens_before_min_count from models") == 9
    assert corpus.sql("select word, count from vectors order by rank").rows() == [
        ("cat", 4),
        ("dog", 3),
    ]
    assert model.wv.get_vecattr("dog", "count") == 3


@pytest.mark.slow
def test_a_model_does_not_depend_on_load_order_or_on_workers(topics, blank, tmp_path):
    other = Corpus(shutil.copy(blank, tmp_path / "other.duckdb"))
    shuffled = pl.DataFrame(topic_tweets()).sample(fraction=1, shuffle=True, seed=1)
    for half in shuffled.iter_slices(450):
        Loader(other)(**half.to_dict())
        other.stream()
    here = topics.train("cap(30)", **QUICK)
    there = other.train("cap(30)", **QUICK | {"workers": 2})
    assert [model.model_id for model in there] == [1, 2, 3]
    for a, b in zip(here, there, strict=True):
        assert a.wv.index_to_key == b.wv.index_to_key
        np.testing.assert_array_equal(a.wv.vectors, b.wv.vectors)


def test_the_seed_reaches_the_filter(topics):
    (model,) = topics.train("sample(0.5)", regions="all", seed=5, min_count=1, **QUICK)
    texts = topics.select("sample(0.5)", seed=5).pl()["text"]
    stored = dict(topics.sql("select word, count from vectors").rows())
    assert stored == Counter(" ".join(texts).split())
    assert model.n_tweets == len(texts) != len(topics.select("sample(0.5)").pl())
    assert len(topics.sql(one(topics, "select selection_sql from models"))) == len(texts)


def test_neighbours_in_sql_equal_gensims(topics):
    models = topics.train(**QUICK)
    found = topics.sql(
        "select model_id, near.* from models, (select 'pear' as word), "
        "neighbours(model_id, word, k := 4) as near order by model_id, similarity desc"
    )
    expected = [pair for model in models for pair in model.wv.most_similar("pear", topn=4)]
    assert found["word"].to_list() == [word for word, _ in expected]
    np.testing.assert_allclose(found["similarity"], [cosine for _, cosine in expected], atol=1e-5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"epochs": 0}, "epochs must be a whole number from 1"),
        ({"window": 2.5}, "window must be a whole number"),
        ({"workers": -1}, "workers must be"),
        ({"threads": 0}, "threads must be"),
        ({"seed": -1}, "seed must be"),
        ({"negative": 0}, "nothing is trained"),
        ({"epoch": 3}, "Did you mean 'epochs'"),
        ({"engine": "glove"}, "no engine 'glove'"),
        ({"engine": ["fast"]}, "no engine"),
        ({"regions": "east"}, "Did you mean 'East'"),
        ({"profile": "canan"}, "Did you mean 'canen'"),
        ({"filters": ["all_tweets", "cap_10"]}, "no filter 'cap_10'"),
        ({"filters": "length > 3"}, "Corpus.add_filter"),
    ],
)
def test_a_mistake_is_refused_before_any_work(topics, options, cause):
    with pytest.raises(CanenError, match=cause):
        topics.train(**options)
    assert one(topics, "select count(*) from internal.profiles") == 0
