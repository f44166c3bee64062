"""The paper's tables, worked out again from the plain scores with NumPy and SciPy."""

import shutil
from collections import defaultdict
from statistics import fmean

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

from canen_db import Corpus
from tests.making import QUICK, REGIONS, one, write

# `western` is empty in two regions, and `sparse` knows too few words for the second set of pairs.
STUDY = """
seeds = [0, 1]
focus = "East"
selections = [
    "all_tweets", "last_5_years", "length_q50", "sample(0.5)", "western", "sparse",
    {filters = "all_tweets", profile = "raw"},
    {product = [["last_5_years"], ["length_q50", "sample(0.5)", "western", "cap(20)"]]},
    "last_5_years & length_q50 then sample(0.5)",
]
"""
MIN_COUNT = 7
MORE_PAIRS = "rain snow 1\nrain fog 2\nhail fog 4\nsnow storm 3\nRains cloud 5\n"


@pytest.fixture(scope="module")
def corpus(rated_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    corpus = Corpus(shutil.copy(rated_file, folder / "views.duckdb"), quiet=True)
    corpus.add_filter("western", "region = 'West'")
    corpus.add_filter("sparse", "not regexp_matches(text, 'rain|snow|fog')")
    corpus.add_testset("more", write(folder, "more", MORE_PAIRS), kind="similarity")
    corpus.run(write(folder, "views.toml", STUDY), **QUICK | {"epochs": 8, "min_count": MIN_COUNT})
    return corpus


@pytest.fixture(scope="module")
def spearman(corpus):
    """The mean Spearman of each selection under `canen` in each region, and under None in all."""
    scores = defaultdict(list)
    for filter, region, score in corpus.sql(
        "select filter, region, spearman from similarity_scores join models using (model_id) "
        "where profile = 'canen'"
    ).rows():
        scores[filter, region].append(score)
        scores[filter, None].append(score)
    is_whole = lambda key, own: None not in own and len(own) == (4 if key[1] else 12)  # noqa: E731
    return {key: fmean(own) for key, own in scores.items() if is_whole(key, own)}


def of_spearman(corpus, view):
    return corpus.sql(f"from {view} where metric = 'spearman' and profile = 'canen'")


def containing(spearman, filter, region):
    return {name: s for (name, own), s in spearman.items() if filter in name and own == region}


def test_a_score_is_the_mean_of_all_its_parts_or_says_why_there_is_none(corpus, spearman):
    rows = of_spearman(corpus, "study_scores")
    scored = rows.filter(status="scored").select("filter", "region", "score").rows()
    assert {(filter, region): score for filter, region, score in scored} == pytest.approx(spearman)
    assert rows.remove(status="scored")["score"].count() == 0
    assert rows.filter(filter="western")["status"].to_list() == [
        "empty",
        "empty",
        "scored",
        "empty",
    ]
    assert set(rows.filter(filter="sparse")["status"]) == {"undefined"}
    assert set(rows["testsets"]) == {"more, pairs"}
    assert rows.filter(pl.col("region").is_null())["level"].to_list() == [0] + [1] * 5 + [2] * 4 + [
        3
    ]


def test_change_scores_are_means_over_seeds(corpus):
    plain = corpus.sql(
        "select filter, profile, metric, avg(accuracy) from change_scores "
        "where not is_tuned and metric not in ('rarity', 'best_split_cv') "
        "group by all order by all"
    )
    found = corpus.sql(
        "select filter, profile, metric, score from study_scores "
        "where task = 'change' and region = 'East' and status != 'empty' order by all"
    )
    assert len(found) == 10 * (3 + 6)
    assert found[:, :3].equals(plain[:, :3])
    assert found[:, 3].to_list() == pytest.approx(plain[:, 3].to_list())


def test_a_filter_alone_and_across_its_combinations(corpus, spearman):
    rows = of_spearman(corpus, "combination_drops")
    n_selections = {
        "last_5_years": 6,
        "length_q50": 3,
        "sample(0.5)": 3,
        "western": 2,
        "cap(20)": 1,
    }
    assert dict(rows.select("filter", "n_selections").rows()) == n_selections
    for row in rows.iter_rows(named=True):
        scores = list(containing(spearman, row["filter"], row["region"]).values())
        alone = spearman.get((row["filter"], row["region"]))
        mean = fmean(scores) if scores else None
        drop = None if alone is None else alone - mean
        expected = [len(scores), alone, mean, drop, drop and drop / len(scores)]
        names = ["n_scored", "alone", "in_combinations", "total_drop", "drop_per_selection"]
        assert [row[name] for name in names] == pytest.approx(expected)


def test_box_plots(corpus):
    scores = corpus.sql("from study_scores where profile = 'canen' and score is not null")
    boxes = corpus.sql("from combination_spreads where n_scored > 0")
    assert boxes["outliers"].count() > 0
    for box in boxes.iter_rows(named=True):
        own = scores.filter(
            pl.col("parts").list.contains(box["filter"]),
            pl.col("region").eq_missing(box["region"]),
            metric=box["metric"],
        )
        values = own["score"].to_numpy()
        low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
        reach = 1.5 * (high - low) + 1e-9
        within = (values >= low - reach) & (values <= high + reach)
        names = ["low_whisker", "q25", "median", "q75", "high_whisker"]
        expected = [values[within].min(), low, middle, high, values[within].max()]
        assert [box[name] for name in names] == pytest.approx(expected)
        assert box["most_missing_pct"] == own["missing_pct"].max()
        assert (box["outliers"] or "") == ", ".join(own["filter"].filter(~within))


def test_size_correlations_equal_scipys(corpus):
    scores = corpus.sql("from study_scores where score is not null")
    rows = corpus.sql("from size_correlations")
    assert set(rows["points"]) == {"models", "selections", "single filters"}
    for row in rows.iter_rows(named=True):
        own = scores.filter(metric=row["metric"], profile=row["profile"])
        if row["points"] == "models":
            own = own.filter(pl.col("region").is_in(REGIONS), task="similarity")
        else:
            most = 1 if row["points"] == "single filters" else 3
            own = own.filter(pl.col("region").eq_missing(row["region"]), pl.col("level") <= most)
        x, y = own["score"].round(12), own["n_tokens"]
        is_defined = len(own) > 2 and x.n_unique() > 1 and y.n_unique() > 1
        expected = spearmanr(x, y).statistic if is_defined else None
        assert (row["n_points"], row["spearman"]) == pytest.approx((len(own), expected))


def test_scores_by_test_set(corpus):
    own = "filter = 'length_q50' and region = 'North' and testset = 'more'"
    seeds = corpus.sql(f"from similarity_scores join models using (model_id) where {own}")
    (row,) = corpus.sql(f"select pearson, n_seeds from similarity_by_testset where {own}").rows()
    assert row == pytest.approx((fmean(seeds["pearson"]), 2))


def test_best_splits(corpus):
    own = "filter = 'length_q50' and seed = 1"
    rows = corpus.sql(f"from best_splits where {own}")
    assert rows["pair"].to_list() == ["East vs North", "East vs West", "North vs West"]
    best = corpus.sql(f"from change_scores where {own} and metric = 'best_split_tuned'")
    split, accuracy = best.select("split", "accuracy").row(0)
    assert rows["tuned_accuracy"].mean() == pytest.approx(accuracy)
    for row in rows.select("n_called_changed", "n_called_stable", "tuned_mean", "tuned_sum").rows():
        assert row == pytest.approx((split, 24 - split, accuracy, 3 * accuracy))


def test_test_words_frequencies_are_counts_in_the_selected_tweets(corpus):
    level = corpus.sql("from testword_frequencies where level = 3")
    texts = [
        corpus.select("last_5_years & length_q50 then sample(0.5)", seed=seed)
        .pl()
        .filter(region=region)["text"]
        for seed in (0, 1)
        for region in REGIONS
    ]
    assert (len(level), level["n_missing"].sum() > 0) == (24, True)
    assert level["mean_count"].is_sorted(descending=True)
    for word, mean, n_missing in level.select("word", "mean_count", "n_missing").rows():
        counts = [" ".join(own).split().count(word) for own in texts]
        assert mean == pytest.approx(fmean(count if count >= MIN_COUNT else 0 for count in counts))
        assert n_missing == sum(count < MIN_COUNT for count in counts)


def test_the_pooled_region_enters_no_mean_and_graded_scores_are_named(rated, tmp_path):
    grades = write(tmp_path, "grades", "rain 0.1\npear 0.7\nharp 0.4\nfog 0.9")
    rated.add_testset("grades", grades, kind="change")
    study = write(tmp_path, "pooled.toml", 'selections = ["all_tweets", "length_q50"]')
    results = rated.run(study, regions=["all", "East", "West"], as_typed=True, **QUICK)
    scores = results.scores.filter(metric="spearman", filter="all_tweets")
    east, west, _, mean = scores.select("score", "n_tokens").rows()
    assert mean == pytest.approx(((east[0] + west[0]) / 2, (east[1] + west[1]) / 2), rel=1e-3)
    points = "select distinct n_points from size_correlations where points = 'models'"
    assert one(rated, points) == 2 * 2
    measures = results.scores.filter(task="change").select("testsets", "measure").rows()
    assert set(measures) == {("grades", "spearman"), ("words", "accuracy")}


def test_a_set_that_others_hold_counts_in_a_study_that_does_not_use_them(rated, tmp_path):
    rated.add_testset("copy", rated.list_testsets()["origin"][-1], kind="similarity")
    study = write(tmp_path, "one.toml", 'selections = "all_tweets"\nregions = "East"')
    for asked, counted in ((None, "pairs"), ("copy", "copy")):
        rated.run(study, testsets=asked, **QUICK)
        assert one(rated, "select distinct testsets from study_scores") == counted
