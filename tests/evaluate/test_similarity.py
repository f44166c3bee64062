import itertools
import random

import pytest

from canen_db import CanenError
from tests.making import QUICK, TOPICS, Loader, one, topic_tweets, write

WORDS = [*itertools.chain(*TOPICS), "unseen"]


def ratings(folder, name, seed, n=60):
    rng = random.Random(seed)
    pairs = rng.sample(list(itertools.combinations(WORDS, 2)), n)
    return write(folder, name, "".join(f"{a}\t{b}\t{rng.randint(0, 9)}\n" for a, b in pairs))


@pytest.fixture
def topics(topics, tmp_path):
    for name in ("simlex999", "wordsim353"):
        topics.drop_testset(name)
    for seed, name in enumerate("ab"):
        topics.add_testset(name, ratings(tmp_path, name, seed), kind="similarity")
    return topics


def by_gensim(model, path):
    pearson, spearman, oov = model.wv.evaluate_word_pairs(path, case_insensitive=False)
    return pearson[0], spearman[0], oov


def test_scores_and_their_means_equal_gensims(topics, tmp_path):
    models = topics.train(**QUICK) + topics.train(seed=1, **QUICK)
    topics.evaluate()
    expected = {(m.model_id, name): by_gensim(m, tmp_path / name) for m in models for name in "ab"}
    scores = topics.sql(
        "select model_id, testset, pearson, spearman, oov_pct from similarity_scores"
    )
    assert len(scores) == 12
    for model_id, name, *score in scores.rows():
        assert score == pytest.approx(expected[model_id, name], abs=1e-5)
    (row,) = topics.sql("from similarity_by_filter").to_dicts()
    means = [sum(column) / 12 for column in zip(*expected.values(), strict=True)]
    assert [row["pearson"], row["spearman"], row["oov_pct"]] == pytest.approx(means, abs=1e-5)
    assert (row["regions"], row["testsets"], row["n_seeds"]) == ("East, North, West", "a, b", 2)


def test_evaluating_again_adds_nothing(topics):
    topics.train(**QUICK)
    assert topics.evaluate().similarity.equals(topics.evaluate().similarity)
    assert one(topics, "select count(*) from similarity_scores") == 6


def test_a_word_is_looked_up_as_the_profile_writes_it_or_as_typed(topics, tmp_path):
    lines = "Apples,PEARS,9\nplums,rain,1\npiano,drum,8\nthe,fog,2\nfog rain,snow,3"
    topics.add_testset("typed", write(tmp_path, "t.csv", lines), kind="similarity")
    topics.train(regions="East", **QUICK)
    topics.evaluate()
    topics.evaluate(as_typed=True)
    found = (
        "select lookup, n_pairs, oov_pct, spearman is null "
        "from similarity_scores where testset = 'typed'"
    )
    assert sorted(topics.sql(found).rows()) == [
        ("as typed", 1, 80, True),
        ("profile", 3, 40, False),
    ]
    means = topics.sql("select lookup, testsets from similarity_by_filter order by 1").rows()
    assert means == [("as typed", "a, b"), ("profile", "a, b, typed")]


def test_no_mean_mixes_profiles_parameters_the_pooled_region_or_synthetic_sets(topics, tmp_path):
    topics.add_testset("made_up", ratings(tmp_path, "c", 9), kind="similarity", synthetic=True)
    Loader(topics)(text=topic_tweets(300)["text"])
    topics.train(regions=["East", "West", "all", "unknown"], **QUICK)
    topics.train(regions="East", profile="raw", **QUICK)
    topics.train(regions="North", window=1, **QUICK)
    topics.evaluate()
    rows = topics.sql("select regions, testsets from similarity_by_filter").rows()
    assert sorted(rows) == sorted(
        itertools.product(["East, West", "all", "unknown", "East", "North"], ["a, b", "made_up"])
    )


def test_stale_scores_stay_stored_and_leave_the_reports(topics, tmp_path):
    topics.train(regions="East", **QUICK)
    topics.evaluate()
    topics.add_testset("a", ratings(tmp_path, "c", 9), kind="similarity", replace=True)
    assert one(topics, "select testsets from similarity_by_filter") == "b"
    topics.evaluate()
    assert one(topics, "select testsets from similarity_by_filter") == "a, b"
    Loader(topics)(text=["apple pear"], region=["East"])
    assert topics.sql("from similarity_by_filter").is_empty()
    assert (
        topics.sql("select is_current from similarity_scores")["is_current"].to_list()
        == [False] * 3
    )
    with pytest.raises(CanenError, match="Every model is stale"):
        topics.evaluate()


def test_evaluate_says_what_it_lacks_or_leaves_out(topics, capsys):
    with pytest.raises(CanenError, match="no models"):
        topics.evaluate()
    topics.train(**QUICK)
    with pytest.raises(CanenError, match="Did you mean 'East'"):
        topics.evaluate(focus="east")
    Loader(topics)(text=["apple pear"], region=["East"])
    topics.train(regions="East", **QUICK)
    topics.evaluate()
    assert "Leaving out 2 stale models" in capsys.readouterr().err
