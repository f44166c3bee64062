import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group, spearmanr

from canen_db.evaluate import alignment, change
from canen_db.train.models import Embedding
from tests.making import QUICK, TOPICS, Loader, one, topic_tweets, write
from tests.oracles import change as oracle

WORDS = sorted(itertools.chain(*TOPICS))[:15]
CLASSES = {word: i % 2 for i, word in enumerate([*WORDS, "unseen"])}


def embedding(words, vectors):
    return Embedding(list(words), np.ones(len(vectors), int), vectors.astype(np.float32))


def named(found):
    return dict(zip(found.words, found.vectors, strict=True))


def distances(a, b, forms):
    return alignment.distances(alignment.Centred(a), alignment.Centred(b), forms)


@pytest.fixture(autouse=True)
def sums_in_several_parts(monkeypatch):
    monkeypatch.setattr(alignment, "_ROWS_AT_ONCE", 7)


@given(st.integers(0, 10**6))
def test_distances_equal_plain_numpy_on_vocabularies_that_partly_overlap(seed):
    rng = np.random.default_rng(seed)
    a, b = (
        embedding(
            rng.permutation(40)[:n].astype(str), rng.normal(1, 1, (n, 5)) * rng.random((n, 1))
        )
        for n in (30, 35)
    )
    forms = {word: word for word in map(str, range(40))}
    expected = oracle.distances(named(a), named(b))
    assert distances(a, b, forms).by_word == pytest.approx(expected, abs=1e-9)
    assert distances(b, a, forms).by_word == pytest.approx(expected, abs=1e-9)


def test_a_rotated_copy_is_at_distance_zero_and_a_moved_word_is_not():
    words, vectors = list(map(str, range(300))), np.random.default_rng(0).normal(1, 1, (300, 20))
    turned = 3 * vectors @ ortho_group.rvs(20, random_state=0)
    forms = {word: word for word in words}
    model = embedding(words, vectors)
    found = distances(model, embedding(words[::-1], turned[::-1]), forms).by_word
    assert len(found) == 300
    assert max(map(abs, found.values())) < 1e-9
    turned[7] = turned[8]
    found = distances(model, embedding(words, turned), forms).by_word
    assert [word for word, distance in found.items() if distance > 0.05] == ["7"]


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=2, max_size=12))
def test_every_cut_is_scored_with_ties_broken_by_word(rows):
    values, classes = (dict(enumerate(column)) for column in zip(*rows, strict=True))
    right = change.n_right(np.array([*values.values()], float), np.array([*classes.values()]))
    expected = [oracle.accuracy(values, classes, cut) for cut in range(len(rows) + 1)]
    assert list(right / len(rows)) == pytest.approx(expected)
    assert expected[change.best_split(right)] == max(expected[1:-1])


@pytest.mark.parametrize(
    ("values", "gold"),
    [([0, 0, 0, 0], [1, 1, 0, 0]), ([4, 3, 2, 1], [1, 1, 1, 1]), ([1], [1]), ([], [])],
)
def test_an_accuracy_that_would_mean_nothing_is_null(values, gold):
    scores = change.score({("A", "B"): np.array(values, float)}, "A", np.array(gold), False)
    assert [score.accuracy for score in scores] == [None] * 3


@pytest.fixture
def topics(topics, tmp_path):
    lines = "".join(f"{word}\tN\t{label}\n" for word, label in CLASSES.items())
    topics.add_testset("words", write(tmp_path, "words.txt", lines), kind="change")
    south = topic_tweets(400)
    Loader(topics)(text=south["text"][100:], region=["South"] * 300)
    return topics


def expected_metrics(models, focus):
    vectors = {m.region: dict(zip(m.wv.index_to_key, m.wv.vectors, strict=True)) for m in models}
    pairs = {
        pair: oracle.distances(*map(vectors.get, pair))
        for pair in itertools.combinations(sorted(vectors), 2)
    }
    metrics = {
        " vs ".join(pair): {word: found[word] for word in WORDS} for pair, found in pairs.items()
    }
    pairwise = list(metrics)

    def mean(word, with_focus):
        return np.mean(
            [found[word] for pair, found in pairs.items() if (focus in pair) == with_focus]
        )

    metrics["avg"] = {word: mean(word, True) for word in WORDS}
    if len(models) > 2:
        metrics["diff"] = {word: mean(word, True) - mean(word, False) for word in WORDS}
        metrics["ratio"] = {word: mean(word, True) / mean(word, False) for word in WORDS}
    return metrics, pairwise


@pytest.mark.parametrize("n_regions", [2, 3, 4])
def test_every_stored_score_equals_the_oracles(topics, n_regions):
    Loader(topics)(text=["apple pear"] * 5)
    models = topics.train(regions=["West", "North", "East", "South"][:n_regions], **QUICK)
    topics.train(regions=["all", "unknown"], **QUICK)
    (row,) = topics.evaluate(focus="North").change.to_dicts()

    metrics, pairwise = expected_metrics(models, "North")
    expected = {name: oracle.accuracy(values, CLASSES) for name, values in metrics.items()}
    sums = {
        cut: sum(oracle.accuracy(metrics[name], CLASSES, cut) for name in pairwise)
        for cut in range(1, 15)
    }
    expected["pair_mean"] = sums[7] / len(pairwise)
    expected["best_split_tuned"] = max(sums.values()) / len(pairwise)
    cut = one(topics, "select distinct split from change_scores where is_tuned")
    expected |= {
        f"best_split_tuned: {name}": oracle.accuracy(metrics[name], CLASSES, cut)
        for name in pairwise
    }
    assert dict(topics.sql("select metric, accuracy from change_scores").rows()) == pytest.approx(
        expected
    )
    for name in ("avg", "diff", "ratio", "pair_mean", "best_split_tuned"):
        assert row[name] == pytest.approx(expected.get(name))
    assert row["pair_sum"] == pytest.approx(sums[7])
    assert (row["n_words"], row["n_missing"], row["measure"]) == (15, 1, "accuracy")
    stored = topics.sql(
        "select word, distance from change_distances where (model_a, model_b) = (1, 2)"
    )
    assert dict(stored.rows()) == pytest.approx(metrics["North vs West"], abs=1e-9)


def test_a_graded_set_is_scored_by_spearman(topics, tmp_path):
    gold = dict(zip(WORDS, random.Random(0).sample(range(99), 15), strict=True))
    lines = "".join(f"{word}_nn\t{score / 100}\n" for word, score in gold.items())
    topics.add_testset("graded", write(tmp_path, "g.txt", lines), kind="change")
    metrics, _ = expected_metrics(topics.train(**QUICK), "East")
    row = topics.evaluate(focus="East").change.filter(testset="graded").to_dicts()[0]
    assert row["diff"] == pytest.approx(spearmanr([*metrics["diff"].values()], [*gold.values()])[0])
    assert (row["measure"], row["best_split_tuned"]) == ("spearman", None)
    assert one(topics, "select count(*) from change_distances") == 15 * 6


def test_each_region_is_the_focus_in_turn_and_a_new_region_supersedes_the_comparison(
    topics, capsys
):
    topics.train(regions="East", **QUICK)
    assert topics.evaluate().change.is_empty()
    assert "models only for East" in capsys.readouterr().err
    topics.train(regions="West", **QUICK)
    assert topics.evaluate().change.select("focus", "controls").rows() == [
        ("East", "West"),
        ("West", "East"),
    ]
    topics.train(regions="North", **QUICK)
    assert topics.sql("from change_by_filter").is_empty()
    topics.evaluate(focus="East")
    assert one(topics, "select controls from change_by_filter") == "North, West"
    topics.drop_testset("words")
    assert one(topics, "select bool_or(is_current) from change_scores") is False
