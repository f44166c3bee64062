import itertools
import random
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, ortho_group, spearmanr
from sklearn.metrics import accuracy_score, roc_auc_score

from canen_db.evaluate import testset_files, testsets
from canen_db.evaluate.change import distances, metrics, scores
from canen_db.models.vectors import Embedding
from tests.making import QUICK, TOPICS, Loader, one, topic_tweets, write
from tests.oracles import change as oracle

WORDS = sorted(itertools.chain(*TOPICS))[:15]
CLASSES = {word: i % 2 for i, word in enumerate([*WORDS, "unseen"])}


def embedding(words, vectors):
    return Embedding(list(words), np.ones(len(vectors), int), vectors.astype(np.float32))


def named(found):
    return dict(zip(found.words, found.vectors, strict=True))


def measured(a, b, forms, name="distance"):
    by_word, _ = distances.between(distances.Space(a), distances.Space(b), forms)
    return {word: getattr(values, name) for word, values in by_word.items()}


def pair_scores(values, gold):
    rows = scores.score_pairs({("A", "B"): np.array(values, float)}, np.array(gold), False)
    return {row["metric"]: row for row in rows}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("canen_db.stats.vectors._ROWS_PER_BLOCK", 7)
    monkeypatch.setattr("canen_db.stats.vectors._COSINES_PER_BLOCK", 250)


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
    assert measured(a, b, forms) == pytest.approx(expected, abs=1e-9)
    assert measured(b, a, forms) == pytest.approx(expected, abs=1e-9)


def test_a_rotated_copy_is_at_distance_zero_and_a_moved_word_is_not():
    words, vectors = list(map(str, range(300))), np.random.default_rng(0).normal(1, 1, (300, 20))
    turned = 3 * vectors @ ortho_group.rvs(20, random_state=0)
    forms = {word: word for word in words}
    model = embedding(words, vectors)
    found = measured(model, embedding(words[::-1], turned[::-1]), forms)
    assert len(found) == 300
    assert max(map(abs, found.values())) < 1e-9
    turned[7] = turned[8]
    found = measured(model, embedding(words, turned), forms)
    assert [word for word, distance in found.items() if distance > 0.05] == ["7"]


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=2, max_size=12))
def test_every_cut_is_scored_with_ties_broken_by_word(rows):
    values, classes = (dict(enumerate(column)) for column in zip(*rows, strict=True))
    right = scores.n_correct_by_cut(
        np.array([*values.values()], float), np.array([*classes.values()])
    )
    expected = [oracle.accuracy(values, classes, cut) for cut in range(len(rows) + 1)]
    assert list(right / len(rows)) == pytest.approx(expected)
    assert expected[scores.best_split(right)] == max(expected)


@pytest.mark.parametrize(
    ("values", "gold"),
    [([0, 0, 0, 0], [1, 1, 0, 0]), ([4, 3, 2, 1], [1, 1, 1, 1]), ([1], [1]), ([], [])],
)
def test_an_accuracy_that_would_mean_nothing_is_null(values, gold):
    words = {str(i): distances.WordDistances(x, x, (0.1, 0.1)) for i, x in enumerate(values)}
    items = [testset_files.Item(str(i), None, None, answer) for i, answer in enumerate(gold)]
    testset = testsets.Testset("words", "change", False, "", items)
    rows = scores.comparison_rows([{("A", "B"): words}], ["A"], testset)
    assert [(row.get("accuracy"), row.get("p_value")) for row in rows] == [(None, None)] * 6


@pytest.mark.parametrize(("gold", "cut"), [([0] * 9 + [1], 0), ([0] + [1] * 9, 10)])
def test_the_best_split_may_call_no_word_changed_or_every_word(gold, cut):
    # The ranking is as wrong as can be, so any cut between two words gets at most 8 of 10.
    tuned = pair_scores(range(10, 0, -1), gold)["best_split_tuned"]
    assert (tuned["split"], tuned["accuracy"]) == (cut, 0.9)


@pytest.mark.parametrize("seed", range(4))
def test_neighbour_distances_equal_those_from_scikit_learn(seed, monkeypatch):
    monkeypatch.setattr(distances, "MAX_CANDIDATES", 40)
    rng = np.random.default_rng(seed)
    a, b = (
        embedding(rng.permutation(70)[:n].astype(str), rng.normal(size=(n, 3))) for n in (60, 65)
    )
    found = measured(a, b, {word: word for word in map(str, range(70))}, "neighbour_distance")
    assert found == pytest.approx(oracle.neighbour_distances(named(a), named(b), 40))
    assert len(set(found.values())) > 1


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=4, max_size=90))
def test_an_accuracy_its_auc_and_its_chance_range_equal_scikit_learns_and_a_count(rows):
    values, gold = map(np.array, zip(*rows, (9, True), (-1, False), strict=True))
    row = scores.score("avg", values, 1.0 * gold, is_graded=False)
    n, n_changed = len(gold), sum(gold)
    called = np.isin(range(n), sorted(range(n), key=lambda i: -values[i])[: n // 2])
    table = [[sum(side & gold), sum(side & ~gold)] for side in (called, ~called)]
    assert row["accuracy"] == pytest.approx(accuracy_score(gold, called))
    assert row["p_value"] == pytest.approx(fisher_exact(table, alternative="greater").pvalue)
    assert row["auc"] == pytest.approx(roc_auc_score(gold, values))
    ways = [comb(n_changed, k) * comb(n - n_changed, n // 2 - k) for k in range(n // 2 + 1)]
    shares = [total / comb(n, n // 2) for total in itertools.accumulate(ways)]
    hits = np.searchsorted(shares, [0.025, 0.975])
    band = (hits + (n - n_changed - (n // 2 - hits))) / n
    assert [row["chance_low"], row["chance_high"]] == pytest.approx(band)


def test_on_random_rankings_the_tuned_split_flatters_and_the_cross_validated_one_does_not():
    rng, gold = np.random.default_rng(0), np.arange(80.0) % 2
    trials = [pair_scores(rng.random(80), gold) for _ in range(200)]
    assert np.mean([trial["best_split_tuned"]["accuracy"] for trial in trials]) > 0.55
    cross_validated = [trial["best_split_cv"]["accuracy"] for trial in trials]
    assert np.mean(cross_validated) == pytest.approx(0.5, abs=0.02)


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
    others = np.mean([values for region, values in logs.items() if region != focus], axis=0)
    vectors = {m.region: dict(zip(m.wv.index_to_key, m.wv.vectors, strict=True)) for m in models}
    sides = {True: [], False: []}
    for pair in itertools.combinations(sorted(vectors), 2):
        found = oracle.neighbour_distances(*map(vectors.get, pair))
        sides[focus in pair].append([found[word] for word in WORDS])
    metrics = {
        "frequency": abs(logs[focus] - others),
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
    seeds = [expected_metrics(seed, "North")[0] for seed in (models[:3], models[3:])]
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


def test_a_new_metric_reaches_the_stored_scores_and_the_evidence(rated, monkeypatch):
    rated.train(**QUICK)
    rated.evaluate()
    monkeypatch.setitem(metrics.METRICS, "copy", metrics.rarity)
    monkeypatch.setattr(scores, "REVISION", scores.REVISION + 1)
    rated.evaluate()
    for view in ("change_scores", "change_evidence"):
        query = f"select focus, auc from {view} where metric = ? order by focus"
        assert len(copied := rated.sql(query, ["copy"])) == 3
        assert copied.equals(rated.sql(query, ["rarity"]))
