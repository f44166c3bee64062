import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from canen_db.evaluate.classification import learning, pooling
from canen_db.evaluate.classification.labelled import ClassificationSet
from canen_db.text import phrases
from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import tokenise
from tests.labelling import add_labelled, labelled
from tests.making import QUICK, one

POOL = {"max": np.max, "min": np.min, "mean": np.mean}
COSTS = {"liblinear": [0.0001, 0.001, 0.01, 0.1, 1], "smo": [1, 4, 16]}


def features_by_hand(wv, text, name):
    if name == "concat":
        return np.concatenate([features_by_hand(wv, text, part) for part in POOL])
    known = [word for word in text.split() if word in wv]
    return POOL[name](wv[known], axis=0) if known else np.zeros(wv.vector_size)


def predicted_by_hand(frame, features, make, costs):
    train, dev, test = ((frame["split"] == name).to_numpy() for name in ("train", "dev", "test"))
    labels = frame["label"].to_numpy()
    fitted = [make(cost).fit(features[train], labels[train]) for cost in costs]
    best = max(fitted, key=lambda model: model.score(features[dev], labels[dev]))
    return labels[test], best.predict(features[test])


@pytest.mark.parametrize(("n_labels", "classifier"), [(2, "liblinear"), (3, "smo")])
def test_scores_and_baselines_equal_those_of_scikit_learn_by_hand(topics, n_labels, classifier):
    frame = labelled(240, n_labels, with_splits=True)
    frame = frame.with_columns(frame["text"].scatter([3, 7], ["zebra", "pear zebra"]))
    add_labelled(topics, frame)
    (model,) = topics.train(region="East", **QUICK)
    topics.evaluate()

    def make(cost):
        last = (
            LinearSVC(C=cost, dual=False)
            if classifier == "liblinear"
            else SVC(C=cost, gamma="auto")
        )
        return make_pipeline(StandardScaler(), last)

    rows = topics.sql("from classification_scores").to_dicts()
    assert {row["pooling"] for row in rows} == {*POOL, "concat"}
    for row in rows:
        features = np.array(
            [features_by_hand(model.wv, t, row["pooling"]) for t in frame["text"]], "f8"
        )
        gold, given = predicted_by_hand(frame, features, make, COSTS[classifier])
        weighted = metrics.precision_recall_fscore_support(
            gold, given, average="weighted", zero_division=0
        )
        interval = binomtest(int(sum(gold == given)), 60).proportion_ci(method="wilson")
        found = [row[name] for name in ("accuracy", "precision", "recall", "f1", "low", "high")]
        assert found == pytest.approx([np.mean(gold == given), *weighted[:3], *interval])
        assert (row["n_tested"], row["n_unknown"], row["classifier"]) == (60, 1, classifier)
        assert row["oov_pct"] == pytest.approx(100 * 2 / (58 * 4 + 3))
    bag = CountVectorizer(binary=True).fit_transform(frame["text"])
    gold, given = predicted_by_hand(
        frame, bag, lambda c: LinearSVC(C=c, dual=False), COSTS["liblinear"]
    )
    assert (row["bag_of_words"], row["majority"]) == (
        np.mean(gold == given),
        np.mean(gold == frame.filter(split="train")["label"].mode().item()),
    )


def as_set(frame, classifier="liblinear"):
    frame = frame if "split" in frame else frame.with_columns(split=pl.lit(None, pl.String))
    return ClassificationSet("t", False, "", classifier, frame)


def test_folds_are_stratified_whatever_the_order_and_keep_a_wording_on_one_side():
    frame = labelled(200)
    copies = frame.head(30).with_columns(text=pl.format("RT @ann: {}! https://t.co/a", "text"))
    found = as_set(both := pl.concat([frame, copies]))
    assert sorted(row for fold in found.folds for row in fold.test) == list(range(230))
    for fold in found.folds:
        assert set(fold.train) == {*fold.fit, *fold.tune} == set(range(230)) - set(fold.test)
        for part in (fold.test, fold.tune):
            assert [row in part for row in range(30)] == [row in part for row in range(200, 230)]
        assert (
            np.abs(np.bincount(found.labels[fold.test]) - np.bincount(found.labels) / 5).max() <= 2
        )
    backwards = as_set(both.reverse())
    assert [sorted(229 - f.test) for f in backwards.folds] == [sorted(f.test) for f in found.folds]


@pytest.mark.parametrize("splits", [("train", "dev", "test"), ("train", "test")])
def test_the_test_labels_play_no_part_in_tuning(splits):
    frame = labelled(200, 2, with_splits=True).filter(pl.col("split").is_in(splits))
    features = np.random.default_rng(0).normal(as_set(frame).labels[:, None], 3, (len(frame), 30))
    flipped = pl.col("label").replace({"fruit": "music", "music": "fruit"})
    other = frame.with_columns(label=pl.when(split="test").then(flipped).otherwise("label"))
    a, b = (learning.classify(features, as_set(rows), "liblinear") for rows in (frame, other))
    assert (a.costs, a.is_right) == (b.costs, [not right for right in b.is_right])


def test_both_ways_of_computing_the_kernel_agree(monkeypatch):
    found = as_set(labelled(150))
    features = np.random.default_rng(0).normal(found.labels[:, None], 2, (150, 6))
    with_matrix = learning.classify(features, found, "smo")
    monkeypatch.setattr(learning, "_MAX_PRECOMPUTED", 0)
    assert learning.classify(features, found, "smo") == with_matrix


def test_a_models_phrases_are_joined_unless_they_have_no_vector():
    rules = [(1, "new", "york", 9, 9.0), (1, "big", "cat", 9, 9.0), (2, "new_york", "city", 9, 9.0)]
    index = {"new": 0, "new_york": 1, "big": 2, "city": 3}
    tokens = tokenise(
        pl.Series(["New York City", "big cat", "york new", ""]), get_profile("li2017")
    )
    known = pooling.known_words(tokens, index, pl.DataFrame(rules, phrases.SCHEMA, orient="row"))
    assert (known.rows, known.n_missing) == ([[1, 3], [2], [0], []], [0, 1, 1, 0])


def test_scores_go_stale_with_their_set_and_are_pruned(topics):
    add_labelled(topics, labelled(with_splits=True))
    topics.train(region="East", seeds=2, **QUICK)
    means = topics.evaluate().classification
    by_seed = topics.sql("select accuracy from classification_scores where pooling = 'mean'")
    assert means.filter(pooling="mean").select("accuracy", "n_seeds").row(0) == (
        by_seed["accuracy"].mean(),
        2,
    )
    add_labelled(topics, labelled(seed=1, with_splits=True), replace=True)
    assert topics.sql("from classification_by_filter").is_empty()
    assert one(topics, "select count(*) from classification_scores where not is_current") == 8
    topics.prune()
    assert one(topics, "select count(*) from classification_scores") == 0
