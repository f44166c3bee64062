"""Models that diverged or learned nothing are not stored, and sound ones are."""

import math
import random

import numpy as np
import pytest

from canen_db import CanenError
from canen_db.engines import divergence
from canen_db.engines.fast import engine
from canen_db.engines.params import Params
from tests.making import QUICK, TOPICS, one

KINDS = [
    {"engine": "fast"},
    {"engine": "fast", "negative": 20},
    {"engine": "gensim"},
    {"engine": "gensim", "cbow": True},
    {"engine": "gensim", "hs": True, "negative": 0},
]


@pytest.fixture
def zipf(corpus, load):
    """Text whose words are drawn from twenty topics of a hundred words, most of them rare."""
    rng, weights = random.Random(0), [1 / rank for rank in range(1, 101)]
    topics = [[f"{topic}.{rank}" for rank in range(100)] for topic in range(20)]
    load(text=[" ".join(rng.choices(rng.choice(topics), weights, k=8)) for _ in range(3000)])
    return corpus


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_too_high_a_learning_rate_is_an_error(zipf, kind):
    params = QUICK | {"profile": "raw", "vector_size": 50} | kind
    with pytest.raises(CanenError, match=r"diverged. Lower \W*alpha\W*, which is 1\.0"):
        zipf.train(alpha=1, **params)
    assert one(zipf, "select count(*) from vectors") == 0
    assert len(zipf.train(alpha=0.05, **params)) == 1


def test_gensim_can_diverge_to_large_but_finite_vectors(zipf, monkeypatch):
    params = QUICK | {"profile": "raw", "vector_size": 50}
    with pytest.raises(CanenError, match="diverged"):
        zipf.train(alpha=0.6, **params)
    monkeypatch.setattr(divergence, "_MAX_MEAN_EXCESS", math.inf)
    (diverged,), (sound,) = zipf.train(alpha=0.6, **params), zipf.train(alpha=0.1, **params)
    assert abs(diverged.wv.vectors).max() > 3 * abs(sound.wv.vectors).max()


def test_gensim_is_not_refused_for_the_words_that_it_leaves_stuck(corpus, load):
    rng = random.Random(0)
    load(text=[" ".join(rng.choices(topic, k=1000)) for topic in TOPICS * 10])
    assert len(corpus.train(window=15, **QUICK)) == 1


@pytest.mark.parametrize("kind", KINDS, ids=str)
@pytest.mark.parametrize(
    "texts", [["cat cat cat", "dog"], ["cat dog"], ["cat dog", "fox hen", "owl"]], ids=str
)
def test_a_model_whose_confident_predictions_are_correct_is_stored(corpus, load, texts, kind):
    load(text=texts * 200)
    assert len(corpus.train(**QUICK | {"epochs": 30} | kind)) == 1


@pytest.mark.parametrize("kind", KINDS, ids=str)
@pytest.mark.parametrize("cause", [{"sample": 1e-15}, {"alpha": 1e-9, "min_alpha": 1e-9}], ids=str)
def test_untrained_vectors_are_not_stored_as_a_model(topics, kind, cause, capsys):
    assert topics.train(regions="East", **QUICK | cause | kind) == []
    assert "training left the vectors as they began" in capsys.readouterr().err
    assert one(topics, "select count(*) from empty_selections") == 1


def test_the_fast_engine_stops_when_it_diverges_and_does_not_wait_to_recover(zipf, monkeypatch):
    monkeypatch.setattr("canen_db.spool.streamer._TWEETS_PER_BATCH", 100)
    streamer, reports = zipf.stream(profile="raw"), []
    with pytest.raises(CanenError, match="diverged"):
        engine.train(streamer, Params(alpha=1, epochs=20), 0, 1, reports.append)
    assert sum(reports) <= streamer.n_tokens


def test_one_word_has_no_model_under_hierarchical_softmax(corpus, load):
    load(text=["cat cat cat"] * 20)
    assert corpus.train(hs=True, **QUICK) == []
    assert "needs two words" in one(corpus, "select reason from empty_selections")
    assert len(corpus.train(engine="fast", **QUICK)) == 1


def is_refused(corpus, words, contexts, **params):
    """Judge vectors of one dimension for the words a, b and c."""
    check = divergence.DivergenceCheck(
        corpus.stream(profile="raw"), Params(sample=0, **params), np.c_[words]
    )
    try:
        check.check_negative_sampling(np.c_[contexts])
    except CanenError:
        return True
    return False


# In "a b" a negative is the centre half of the time, and then it does not count.
@pytest.mark.parametrize(
    ("dot", "negative", "expected"),
    [
        (-15, 5, False),
        (-17, 5, True),
        (9, 5, False),
        (11, 5, True),
        (6.1, 100, False),
        (7, 100, True),
    ],
)
def test_the_mean_excess_over_the_margin_of_six_is_limited_to_ten(
    corpus, load, dot, negative, expected
):
    load(text=["a b"])
    assert is_refused(corpus, [1, 1], [dot, dot], negative=negative) == expected


def test_cbow_is_judged_on_the_mean_of_a_window(corpus, load):
    # The vectors of a and c are each far too large, but their mean, which predicts b, is zero.
    load(text=["a b c"])
    vectors = {"words": [-100, 0, 100], "contexts": [0, 1, 0], "negative": 1, "window": 1}
    assert is_refused(corpus, **vectors)
    assert not is_refused(corpus, cbow=True, **vectors)


def test_vectors_so_large_that_their_products_overflow_are_refused(corpus, load):
    load(text=["a b"])
    words, contexts = np.float32([[1e25, 1e25]] * 2), np.float32([[1e25, -1e25]] * 2)
    assert is_refused(corpus, words, contexts)
