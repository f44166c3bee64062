import json
import random
import threading
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from gensim.models.keyedvectors import KeyedVectors, prep_vectors

from canen_db import CanenError
from canen_db.engines.divergence import DivergenceCheck
from canen_db.engines.fast import engine, update
from canen_db.engines.params import Params
from tests.making import QUICK, TOPICS, one

FAST = QUICK | {"engine": "fast"}


@pytest.fixture
def kernel_calls(monkeypatch):
    """The tokens, the steps and the learning rate of each call to the kernel, in small batches."""
    calls, learn = [], update.learn

    def recording(words, contexts, tokens, steps, alpha, centre_weight):
        calls.append((tokens, steps, alpha))
        learn(words, contexts, tokens, steps, alpha, centre_weight)

    monkeypatch.setattr(update, "learn", recording)
    monkeypatch.setattr("canen_db.spool.streamer._TWEETS_PER_BATCH", 10)
    return calls


def test_without_randomness_the_vectors_equal_gensims(corpus, load):
    # A window of 1 in a sentence of two words is fixed, and at this exponent so is the negative.
    rng = random.Random(0)
    load(text=["cat"] * 2000 + [" ".join(rng.sample(TOPICS[0], 2)) for _ in range(100)])
    options = {"window": 1, "negative": 1, "ns_exponent": 10, "alpha": 0.05, "min_alpha": 0.05}
    (reference,) = corpus.train(seed=4, **QUICK | options)
    (fast,) = corpus.train(seed=4, **FAST | options)
    assert isinstance(fast.wv, KeyedVectors)
    assert fast.wv.index_to_key == reference.wv.index_to_key
    assert (fast.wv.expandos["count"] == reference.wv.expandos["count"]).all()
    # Initial values are within 1/8 of zero. The tolerance is for gensim's sigmoid table.
    assert np.abs(fast.wv.vectors).max() > 0.5
    np.testing.assert_allclose(fast.wv.vectors, reference.wv.vectors, atol=0.01)


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"threads": 3},
        {"vector_size": 3},
        {"vector_size": 301},
        {"window": 1},
        {"window": 10_000},
        {"negative": 1},
        {"negative": 23},
        {"sample": 0.01},
    ],
    ids=str,
)
def test_a_model_learns_the_topics(topics, extra):
    params = FAST | {"epochs": 10} | extra
    (model,) = topics.train(regions="all", **params)
    assert model.wv.vectors.shape == (24, params["vector_size"])
    for topic in TOPICS:
        assert {word for word, _ in model.wv.most_similar(topic[0], topn=7)} == set(topic[1:])


def test_long_sentences_with_wide_windows_are_learned_too(corpus, load):
    rng = random.Random(0)
    load(text=[" ".join(rng.choices(topic, k=n)) for topic in TOPICS for n in [1, 10_001]])
    (model,) = corpus.train(window=50, **FAST)
    for topic in TOPICS:
        assert {word for word, _ in model.wv.most_similar(topic[0], topn=7)} == set(topic[1:])


@pytest.mark.parametrize("alpha", [0.025, 0.05])
def test_text_that_repeats_two_words_does_not_make_it_diverge(corpus, load, alpha):
    load(text=[" ".join(random.Random(0).choices(["ha", "lol"], k=10_000))])
    (model,) = corpus.train(window=50, alpha=alpha, **FAST)
    assert np.abs(model.wv.vectors).max() < 2


@pytest.mark.parametrize("threads", [1, 3])
def test_each_sentence_is_seen_once_an_epoch(corpus, load, kernel_calls, threads):
    sentences = [[f"w{i}.{j}" for j in range(2 + i % 5)] for i in range(95)]
    load(text=[" ".join(sentence) for sentence in sentences])
    options = {"profile": "raw", "min_count": 1, "window": 1, "epochs": 3, "threads": threads}
    (model,) = corpus.train(**FAST | options)
    words, seen = model.wv.index_to_key, Counter()
    for tokens, steps, _ in kernel_calls:
        for centre, first, n_neighbours, targets in steps.tolist():
            for token in np.delete(tokens, centre)[first : first + n_neighbours]:
                seen[words[targets[0]], words[token]] += 1
    forward = [pair for sentence in sentences for pair in pairwise(sentence)]
    assert seen == dict.fromkeys(forward + [(b, a) for a, b in forward], 3)


def test_the_learning_rate_falls_linearly_over_all_epochs(topics, kernel_calls, monkeypatch):
    monkeypatch.setattr("canen_db.engines.fast.steps._STEPS_PER_BLOCK", 16)
    (model,) = topics.train(regions="East", window=1, alpha=0.05, min_alpha=0.01, **FAST)
    n_before = np.cumsum([0] + [len(steps) for _, steps, _ in kernel_calls[:-1]])
    expected = 0.05 - 0.04 * n_before / (2 * model.n_tokens)
    np.testing.assert_allclose([alpha for *_, alpha in kernel_calls], expected)


@pytest.mark.parametrize(("sample", "drawn"), [(0, 1), (0.02, 0)], ids=["steps", "tokens kept"])
def test_no_two_batches_get_the_same_draws(corpus, load, kernel_calls, sample, drawn):
    load(text=[" ".join(TOPICS[0])] * 30)
    corpus.train(**FAST | {"sample": sample})
    assert len({call[drawn].tobytes() for call in kernel_calls}) == len(kernel_calls) == 6


@pytest.mark.parametrize("negative", [1, 5, 12])
def test_the_odds_that_it_learns_are_one_to_the_number_of_negatives(
    corpus, load, monkeypatch, negative
):
    # Among words drawn independently, a pair's best dot product is -log(negatives that count).
    rng, contexts = random.Random(0), []
    load(text=[" ".join(rng.choices(TOPICS[0], k=10)) for _ in range(1000)])
    monkeypatch.setattr(
        DivergenceCheck, "check_negative_sampling", lambda _, seen: contexts.append(seen)
    )
    (model,) = corpus.train(negative=negative, **FAST)
    dots = model.wv.vectors @ contexts[-1][:, :8].T
    assert dots.mean() == pytest.approx(-np.log(negative * 7 / 8), abs=0.05)


@pytest.mark.slow
def test_one_thread_and_a_seed_give_identical_vectors_in_any_process(topics):
    params = Params(vector_size=20, epochs=2, sample=0.01)
    stored = topics.train(engine="fast", workers=2, seed=1, vector_size=20, epochs=2, sample=0.01)
    for model in stored:
        streamer = topics.stream(region=model.region, seed=1)
        assert (engine.train(streamer, params, 1, 1, lambda _: None) == model.wv.vectors).all()
        assert (engine.train(streamer, params, 2, 1, lambda _: None) != model.wv.vectors).all()


def test_a_model_records_its_engine_and_is_not_taken_for_gensims(topics):
    (reference,) = topics.train(regions="East", **QUICK)
    (fast,) = topics.train(regions="East", **FAST)
    assert (fast.engine, fast.n_tokens) == ("fast", reference.n_tokens)
    assert (fast.wv.vectors != reference.wv.vectors).any()
    assert "numba" in json.loads(one(topics, "select versions from models where engine = 'fast'"))


@pytest.mark.parametrize(
    ("options", "named"),
    [({"cbow": True}, "CBOW"), ({"hs": True, "negative": 0}, "hierarchical softmax")],
)
def test_unsupported_parameters_are_refused_before_any_work(topics, options, named):
    with pytest.raises(CanenError, match=f"cannot train {named}. Use engine='gensim'"):
        topics.train(**FAST | options)
    assert one(topics, "select count(*) from internal.profiles") == 0


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_adds_up_to_every_word_of_every_epoch(topics, threads):
    streamer, reports = topics.stream(), []
    engine.train(streamer, Params(vector_size=8, epochs=3), 0, threads, reports.append)
    assert min(reports) >= 0
    assert sum(reports) == 3 * streamer.n_tokens


def test_the_initial_vectors_are_gensims_whatever_the_block_size(monkeypatch):
    monkeypatch.setattr(engine, "_WORDS_PER_BLOCK", 3)
    first = engine._initial_vectors(1, 10, 7, 5, lambda _: None)
    assert (first[:, :7] == prep_vectors((10, 7), seed=5)).all()


def test_progress_moves_within_a_batch_and_an_error_stops_every_thread(topics):
    streamer, reports = topics.stream(), []

    def advance(n_words):
        if n_words:
            reports.append(n_words)
        if len(reports) == 2:
            raise CanenError("stop")

    # One batch of this takes minutes.
    slow = Params(vector_size=3000, negative=10_000, sample=0)
    with pytest.raises(CanenError, match="stop"):
        engine.train(streamer, slow, 0, 2, advance)
    assert sum(reports) < streamer.n_tokens
    assert not any(thread.name.startswith("ThreadPool") for thread in threading.enumerate())


def test_an_error_in_a_thread_reaches_the_user_and_nothing_is_stored(topics, monkeypatch):
    def failing(*_):
        raise OSError("the disk has gone")

    monkeypatch.setattr(update, "learn", failing)
    with pytest.raises(CanenError, match="the disk has gone"):
        topics.train(regions="East", threads=2, **FAST)
    assert one(topics, "select count(*) from vectors") == 0
