"""Scores on common pairs, worked out again from the models' vectors with gensim and SciPy."""

import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr, spearmanr

from canen_db import Corpus
from canen_db.evaluate.evidence.common_scores import tiers
from tests.making import QUICK, one, write

# `most` knows all the fruit and instruments but no rain, and `tiny` only the fruit.
FILTERS = {
    "most": "text not like '%rain%'",
    "tiny": "regexp_matches(text, 'apple|pear|plum|grape')",
}


@given(st.lists(st.lists(st.booleans(), min_size=12, max_size=12), min_size=1, max_size=8))
def test_each_tier_adds_selections_and_has_just_the_pairs_that_all_of_them_know(rows):
    found = list(tiers(dict(enumerate(np.array(rows)))))
    for number, (members, shared) in enumerate(found):
        assert shared.tolist() == [all(rows[m][i] for m in members) for i in range(12)]
        assert set(members) > set(found[number - 1][0] if number else [])
    assert 2 * (found[0][1].sum() if found else 0) >= max(map(sum, rows))


@pytest.fixture(scope="module")
def corpus(rated_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("common")
    corpus = Corpus(shutil.copy(rated_file, folder / "common.duckdb"), quiet=True)
    for name, condition in FILTERS.items():
        corpus.add_filter(name, condition)
    study = 'seeds = 2\ncontrols = true\nselections = ["all_tweets", "most", "tiny"]'
    corpus.run(write(folder, "all.toml", study), regions=["East", "West"], **QUICK)
    return corpus


def by_scipy(corpus, filter, region, without, measure=spearmanr):
    """Return each seed's score on the pairs that have none of some words."""
    items = corpus.sql("select word, other_word, gold from testset_items where testset = 'pairs'")
    kept = [row for row in items.rows() if not set(row[:2]) & set(without)]
    ids = corpus.sql("from models where (filter, region) = (?, ?) order by seed", [filter, region])
    return [
        measure([wv.similarity(a, b) for a, b, _ in kept], [gold for *_, gold in kept])[0]
        for wv in (corpus.model(model_id).wv for model_id in ids["model_id"])
    ]


def test_a_tiny_selection_does_not_shrink_the_pairs_of_the_others_and_comes_last(corpus):
    east = corpus.sql("from similarity_by_region where region = 'East'")
    expected = {name: by_scipy(corpus, name, "East", ["rain"]) for name in ("all_tweets", "most")}
    assert east["filter"].to_list() == [*sorted(expected, key=lambda n: -sum(expected[n])), "tiny"]
    assert east["n_common"].to_list() == [55, 55, None]  # Pairs of 11 of the 12 words.
    for row in east.head(2).iter_rows(named=True):
        scores = expected[row["filter"]]
        assert row["common_spearman"] == pytest.approx(np.mean(scores))
        assert row["common_sd"] == pytest.approx(np.std(scores, ddof=1))
        pearsons = by_scipy(corpus, row["filter"], "East", ["rain"], pearsonr)
        assert row["common_pearson"] == pytest.approx(np.mean(pearsons), abs=1e-5)
    pairs = corpus.sql("from compared_items where items_id = ?", [east["items_id"][0]])
    assert (len(pairs), "rain" in {*pairs["word"], *pairs["other_word"]}) == (55, False)


def test_the_next_tier_compares_the_tiny_one_with_the_others_on_its_pairs(corpus):
    tier = corpus.sql("from similarity_by_tier where region = 'West' and tier = 2")
    others = ["piano", "drum", "cello", "trumpet", "rain", "fog", "sleet", "storm"]
    expected = {n: np.mean(by_scipy(corpus, n, "West", others)) for n in ("all_tweets", *FILTERS)}
    assert dict(tier.select("filter", "spearman").rows()) == pytest.approx(expected)
    assert tier["n_pairs"].to_list() == [6] * 3


def test_every_view_has_the_same_common_scores(corpus):
    east, west = (np.array(by_scipy(corpus, "all_tweets", r, ["rain"])) for r in ("East", "West"))
    mean = pytest.approx((east + west).mean() / 2)
    for view in ("model", "testset", "filter"):
        asked = f"select avg(common_spearman) from similarity_by_{view} where filter = 'all_tweets'"
        assert one(corpus, asked) == mean
    study = "from study_scores where metric = 'spearman' and region is null and position = 1"
    row = corpus.sql(study).row(0, named=True)
    assert (row["common_score"], row["n_common"]) == (mean, 55)
    assert row["common_sd"] == pytest.approx(np.std((east + west) / 2, ddof=1))
    spread = one(corpus, "select common_sd from similarity_by_filter where filter = 'all_tweets'")
    assert spread == pytest.approx(np.sqrt(east.var(ddof=1) + west.var(ddof=1)) / 2)
    assert corpus.sql("from similarity_by_filter")["filter"][-1] == "tiny"


def test_the_learning_curve_has_the_random_samples_in_order_of_size(corpus):
    curve = corpus.sql("from learning_curve where region = 'East'")
    assert curve["filter"].to_list() == ["control(tiny)", "control(most)", "all_tweets"]
    expected = [np.mean(by_scipy(corpus, name, "East", [])) for name in curve["filter"]]
    assert curve["spearman"].to_list() == pytest.approx(expected)
    assert curve["common_spearman"].to_list() == pytest.approx(expected)


def test_controls_are_in_none_of_the_papers_tables(corpus):
    views = corpus.sql(
        "select table_name from information_schema.columns "
        "where table_schema = 'main' and column_name = 'filter' order by 1"
    )
    counted = "select count(*) from {} where filter like 'control%'"
    having = [view for view in views.to_series() if one(corpus, counted.format(view))]
    assert having == ["change_scores", "learning_curve", "models"]
