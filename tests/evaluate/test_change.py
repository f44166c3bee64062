import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact, hypergeom, ortho_group, spearmanr
from sklearn.metrics import accuracy_score, roc_auc_score

from canen_db.evaluate import alignment, change, neighbours
from canen_db.evaluate.measures import Measures
from canen_db.models.vectors import Embedding
from canen_db.stats import significance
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
    assert expected[change.best_split(right)] == max(expected)


@pytest.mark.parametrize(
    ("values", "gold"),
    [([0, 0, 0, 0], [1, 1, 0, 0]), ([4, 3, 2, 1], [1, 1, 1, 1]), ([1], [1]), ([], [])],
)
def test_an_accuracy_that_would_mean_nothing_is_null(values, gold):
    scores = change.score(two_regions(values), "A", np.array(gold), False)
    assert [(score.accuracy, score.chance.p_value) for score in scores] == [(None, None)] * 6


@pytest.mark.parametrize(("gold", "cut"), [([0] * 9 + [1], 0), ([0] + [1] * 9, 10)])
def test_the_best_split_may_call_no_word_changed_or_every_word(gold, cut):
    # The ranking is as wrong as can be, so any cut between two words gets at most 8 of 10.
    scores = change.score(two_regions(range(10, 0, -1)), "A", np.array(gold), False)
    (tuned,) = (score for score in scores if score.metric == "best_split_tuned")
    assert (tuned.split, tuned.accuracy) == (cut, 0.9)


def two_regions(values):
    pairs = {("A", "B"): np.array(values, float)}
    return Measures(pairs, pairs, dict.fromkeys("AB", np.zeros(len(values))))


@pytest.mark.parametrize("seed", range(4))
def test_neighbour_distances_equal_those_from_scikit_learn(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_CANDIDATES", 40)
    monkeypatch.setattr(neighbours, "_WORDS_AT_ONCE", 7)
    rng = np.random.default_rng(seed)
    a, b = (
        embedding(rng.permutation(70)[:n].astype(str), rng.normal(size=(n, 3))) for n in (60, 65)
    )
    found = neighbours.distances(a, b, {word: word for word in map(str, range(70))})
    assert found == pytest.approx(oracle.neighbour_distances(named(a), named(b), 40))
    assert len(set(found.values())) > 1


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=4, max_size=90))
def test_an_accuracys_interval_p_value_and_auc_equal_scipys_and_scikit_learns(rows):
    values, gold = map(np.array, zip(*rows, (9, True), (-1, False), strict=True))
    (score, *_) = change.score(two_regions(values), "A", 1.0 * gold, False)
    called = np.isin(
        range(len(gold)), sorted(range(len(gold)), key=lambda i: -values[i])[: len(gold) // 2]
    )
    table = [[sum(side & gold), sum(side & ~gold)] for side in (called, ~called)]
    wilson = binomtest(sum(called == gold), len(gold)).proportion_ci(method="wilson")
    assert score.accuracy == pytest.approx(accuracy_score(gold, called))
    assert (score.chance.low, score.chance.high) == pytest.approx(wilson)
    assert score.chance.p_value == pytest.approx(fisher_exact(table, alternative="greater").pvalue)
    assert score.chance.auc == pytest.approx(roc_auc_score(gold, values))
    n, n_changed = len(gold), sum(gold)
    hits = hypergeom(n, n_changed, n // 2).ppf([0.025, 0.975])
    band = (hits + (n - n_changed - (n // 2 - hits))) / n
    assert [score.chance.chance_low, score.chance.chance_high] == pytest.approx(band)


def test_a_graded_scores_p_value_equals_scipys_and_its_interval_covers():
    rng, truth, covered = np.random.default_rng(0), 6 / np.pi * np.arcsin(0.5 / 2), 0
    for _ in range(500):
        x, y = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 40).T
        rho, p_value = spearmanr(x, y, alternative="greater")
        found = significance.of_spearman(rho, 40)
        assert found.p_value == pytest.approx(p_value)
        covered += found.low <= truth <= found.high
    assert 0.92 <= covered / 500 <= 0.98


def test_on_random_rankings_the_tuned_split_flatters_and_the_cross_validated_one_does_not():
    rng, gold = np.random.default_rng(0), np.arange(80.0) % 2
    trials = [
        {
            one.metric: one.accuracy
            for one in change.score(two_regions(rng.random(80)), "A", gold, False)
        }
        for _ in range(200)
    ]
    assert np.mean([one["best_split_tuned"] for one in trials]) > 0.55
    assert np.mean([one["best_split_cv"] for one in trials]) == pytest.approx(0.5, abs=0.02)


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


def expected_baselines(models, focus):
    logs = {}
    for model in models:
        counts = dict(zip(model.wv.index_to_key, model.wv.expandos["count"], strict=True))
        logs[model.region] = np.log([counts[word] / model.n_tokens for word in WORDS])
    controls = np.mean([own for region, own in logs.items() if region != focus], axis=0)
    vectors = {m.region: dict(zip(m.wv.index_to_key, m.wv.vectors, strict=True)) for m in models}
    sides = {True: [], False: []}
    for pair in itertools.combinations(sorted(vectors), 2):
        found = oracle.neighbour_distances(*map(vectors.get, pair))
        sides[focus in pair].append([found[word] for word in WORDS])
    metrics = {
        "frequency": abs(logs[focus] - controls),
        "rarity": -np.mean([logs[region] for region in sorted(logs)], axis=0),
        "neighbours": np.mean(sides[True], axis=0) - np.mean(sides[False] or [0], axis=0),
    }
    return {name: dict(zip(WORDS, values, strict=True)) for name, values in metrics.items()}


@pytest.mark.parametrize("n_regions", [2, 3, 4])
def test_every_stored_score_equals_the_oracles(topics, n_regions):
    Loader(topics)(text=["apple pear"] * 5)
    models = topics.train(regions=["West", "North", "East", "South"][:n_regions], **QUICK)
    topics.train(regions=["all", "unknown"], **QUICK)
    (row,) = topics.evaluate(focus="North").change.to_dicts()

    metrics, pairwise = expected_metrics(models, "North")
    metrics |= expected_baselines(models, "North")
    expected = {name: oracle.accuracy(values, CLASSES) for name, values in metrics.items()}
    sums = {
        cut: sum(oracle.accuracy(metrics[name], CLASSES, cut) for name in pairwise)
        for cut in range(1, 15)
    }
    expected["pair_mean"] = sums[7] / len(pairwise)
    expected["best_split_tuned"] = max(sums.values()) / len(pairwise)
    known = {word: CLASSES[word] for word in WORDS}
    expected["best_split_cv"] = oracle.cross_validated([metrics[name] for name in pairwise], known)
    cut = one(topics, "select distinct split from change_scores where is_tuned")
    expected |= {
        f"best_split_tuned: {name}": oracle.accuracy(metrics[name], CLASSES, cut)
        for name in pairwise
    }
    assert dict(topics.sql("select metric, accuracy from change_scores").rows()) == pytest.approx(
        expected
    )
    for name in (
        "avg",
        "diff",
        "ratio",
        "pair_mean",
        "best_split_tuned",
        "best_split_cv",
        "rarity",
    ):
        assert row[name] == pytest.approx(expected.get(name))
    assert row["pair_sum"] == pytest.approx(sums[7])
    assert (row["n_words"], row["n_missing"], row["measure"]) == (15, 1, "accuracy")
    stored = topics.sql(
        "select word, distance from change_distances where (model_a, model_b) = (1, 2)"
    )
    assert dict(stored.rows()) == pytest.approx(metrics["North vs West"], abs=1e-9)


def test_the_evidence_ranks_words_by_their_mean_distance_over_seeds(topics):
    models = topics.train(regions=["West", "North", "East"], seeds=2, **QUICK)
    evidence = topics.evaluate(focus="North").change_evidence
    seeds = [expected_metrics(own, "North")[0] for own in (models[:3], models[3:])]
    baselines = expected_baselines(models[:3], "North")
    frequency = max(oracle.accuracy(baselines[name], CLASSES) for name in ("frequency", "rarity"))
    for metric in ("avg", "diff", "East vs West"):
        means = {word: np.mean([seed[metric][word] for seed in seeds]) for word in WORDS}
        row = evidence.filter(metric=metric).row(0, named=True)
        assert row["score"] == pytest.approx(oracle.accuracy(means, CLASSES))
        assert row["auc"] == pytest.approx(
            roc_auc_score([*map(CLASSES.get, WORDS)], [*means.values()])
        )
        assert row["frequency_baseline"] == pytest.approx(frequency)
        assert (row["n_seeds"], row["n_words"], row["n_missing"]) == (2, 15, 1)
    topics.drop_model(models[0].model_id)
    assert topics.sql("from change_evidence").is_empty()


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
