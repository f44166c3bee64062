"""Intervals and verdicts where the true effect is known: on simulated scores and on real tweets."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import nct, t, ttest_ind

from canen_db.stats import verdicts
from canen_db.stats.effects import Contrast, SeedScores, Uncertainty
from canen_db.stats.multiple_testing import holm
from tests.simulating import covers, from_cosines, from_scores, judged


def contrast(filtered, controls, n_tokens=1e6, predicted=1e-4, n_items=3000):
    both = (SeedScores(np.array(scores), predicted, np.zeros(1)) for scores in (filtered, controls))
    return Contrast(*both, n_tokens, n_items, is_redrawn=False)


@pytest.fixture(scope="module")
def seeds_alone():
    rng = np.random.default_rng(0)
    return [from_scores(rng, 0.04) for _ in range(500)]


def test_an_effect_of_four_deviations_is_found_among_13_filters_with_three_seeds(seeds_alone):
    assert np.mean([trial[0].verdict == "helps" for trial in seeds_alone]) >= 0.8


def test_intervals_cover_the_truth_when_seeds_alone_move_the_scores(seeds_alone):
    truths = [0.04] + [0] * 12
    covered = [list(map(covers, trial, truths)) for trial in seeds_alone]
    assert 0.92 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize(("selection_sd", "n_seeds"), [(0.02, 3), (0.005, 10)])
def test_variation_between_samples_of_tweets_is_covered_and_seldom_gets_a_verdict(
    selection_sd, n_seeds
):
    rng = np.random.default_rng(0)
    trials = [from_scores(rng, 0, selection_sd, n_seeds, size_range=100) for _ in range(500)]
    assert 0.92 <= np.mean([covers(trial[0], 0) for trial in trials]) <= 0.98
    # 5%, and two standard errors of this count.
    assert np.mean([{v.verdict for v in trial} != {"no evidence"} for trial in trials]) <= 0.07


def test_intervals_cover_the_effect_over_all_pairs_when_regions_share_one_choice_of_them():
    rng = np.random.default_rng(0)
    trials = (from_cosines(rng, n_regions=2, n_filters=2) for _ in range(500))
    assert 0.92 <= np.mean([covers(found[0], truth) for found, truth in trials]) <= 0.98


def test_one_filter_that_varies_more_than_its_controls_gets_welchs_statistic():
    filtered, controls = [0.50, 0.46, 0.43], [0.40, 0.41, 0.39]
    (found,) = judged([[contrast(filtered, controls)]])
    welch = ttest_ind(filtered, controls, equal_var=False).statistic
    effect = np.mean(filtered) - np.mean(controls)
    assert found.p_value == pytest.approx(2 * t.sf(welch, 2))
    assert (found.low, found.high) == pytest.approx(t.interval(0.95, 2, effect, effect / welch))


def test_many_seeds_do_not_make_one_good_sample_of_tweets_a_finding():
    controls = np.random.default_rng(0).normal(0.4, 0.01, 100)
    (found,) = judged([[contrast(np.full(100, 0.41), controls)]])
    assert found.verdict == "no evidence"
    assert found.detectable_limit == pytest.approx(2.8 * controls.std(ddof=1), rel=0.01)


def test_much_smaller_selections_are_not_pooled():
    rng = np.random.default_rng(0)
    large = [[contrast(*rng.normal(0.4, 0.01, (2, 3)))] for _ in range(12)]
    small = [[contrast(*rng.normal(0.2, 0.1, (2, 3)), n_tokens=1e4)] for _ in range(12)]
    alone, together = judged(large)[0], judged(large + small)[0]
    assert (together.low, together.high) == pytest.approx((alone.low, alone.high))


def test_perfect_scores_of_filter_and_controls_leave_an_interval_of_about_two_items():
    (found,) = judged([[contrast([1.0] * 3, [1.0] * 3, predicted=0, n_items=80)]])
    assert (found.high, found.verdict) == (pytest.approx(t.ppf(0.975, 79) / 80), "no evidence")


@pytest.mark.parametrize("degrees", [1, 2, 7.5, 40, 3000])
@pytest.mark.parametrize("n_filters", [1, 13, 100])
def test_the_detectable_effect_gets_its_verdict_four_times_in_five(degrees, n_filters):
    found = verdicts.judge([(0, Uncertainty(0.01, degrees, 0.005))] * n_filters)[0]
    threshold = t.isf(0.025 / n_filters, degrees)
    assert nct.sf(threshold, degrees, found.detectable / 0.01) == pytest.approx(0.8, abs=1e-3)


def test_holms_method():
    found = holm(np.array([0.04, 0.01, 0.6, 0.011, 0.9]))
    assert found == pytest.approx([0.04 * 3, 0.01 * 5, 1, 0.01 * 5, 1])


def test_on_real_tweets_random_samples_get_no_verdict_and_scrambled_text_does(corpus, real_data):
    pytest.importorskip("numba")
    tweets = pl.read_parquet(real_data / "tweets" / "congress.parquet").gather_every(16)
    words = tweets["text"].str.split(" ").explode().shuffle(seed=0).to_numpy()
    scrambled = [" ".join(words[start : start + 25]) for start in range(0, 25 * 12_000, 25)]
    corpus.ingest(tweets.select("text", is_real=True), region="US")
    corpus.ingest(pl.DataFrame({"text": scrambled, "is_real": False}), region="US")
    corpus.add_testset("men", real_data / "testsets" / "EN-MEN-TR-3k.txt", kind="similarity")
    placebos = [f"placebo_{number}" for number in range(4)]
    for name in placebos:
        corpus.add_filter(name, f"draw('{name}', 0, tweet_id) < 0.25")
    corpus.add_filter("scrambled", "not cast(extra ->> 'is_real' as boolean)")
    options = {"engine": "fast", "vector_size": 32, "epochs": 6, "alpha": 0.1, "workers": 1}
    corpus.train([*placebos, "scrambled"], seeds=3, controls=True, **options)

    effects = corpus.evaluate().effects.filter(region="US")
    expected = dict.fromkeys(placebos, "no evidence") | {"scrambled": "hurts"}
    assert dict(effects.select("filter", "verdict").rows()) == expected
