"""Intervals and verdicts on simulated scores, whose truth is known."""

import numpy as np
import pytest
from scipy.stats import nct, t, ttest_ind

from canen_db.stats import verdicts
from canen_db.stats.effects import Contrast, Side, Uncertainty
from tests.simulating import covers, from_cosines, from_scores, judged


def contrast(own, controls, n_tokens=1e6, noise=1e-4, n_items=3000):
    sides = (Side(np.array(scores), noise, np.zeros(1)) for scores in (own, controls))
    return Contrast(*sides, n_tokens, n_items, is_redrawn=False)


@pytest.fixture(scope="module")
def seeds_alone():
    rng = np.random.default_rng(0)
    return [from_scores(rng, 0.04) for _ in range(500)]


def test_an_effect_of_four_spreads_is_found_among_13_filters_with_three_seeds(seeds_alone):
    assert np.mean([trial[0].verdict == "helps" for trial in seeds_alone]) >= 0.8


def test_intervals_cover_the_truth_when_seeds_alone_move_the_scores(seeds_alone):
    covered = [covers(one, 0.04 * (n == 0)) for own in seeds_alone for n, one in enumerate(own)]
    assert 0.92 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize(("luck", "n_seeds"), [(0.02, 3), (0.005, 10)])
def test_the_luck_of_one_draw_of_tweets_is_covered_and_seldom_gets_a_verdict(luck, n_seeds):
    rng = np.random.default_rng(0)
    trials = [from_scores(rng, 0, luck, n_seeds, size_range=100) for _ in range(500)]
    assert 0.92 <= np.mean([covers(trial[0], 0) for trial in trials]) <= 0.98
    # 5%, and two standard errors of this count.
    assert np.mean([any(one.verdict != "no evidence" for one in own) for own in trials]) <= 0.07


def test_intervals_cover_the_effect_over_all_pairs_when_regions_share_one_choice_of_them():
    rng = np.random.default_rng(0)
    trials = (from_cosines(rng, n_regions=2, n_filters=2) for _ in range(500))
    assert 0.92 <= np.mean([covers(found[0], truth) for found, truth in trials]) <= 0.98


def test_one_filter_that_spreads_more_than_its_controls_gets_welchs_statistic():
    own, controls = [0.50, 0.46, 0.43], [0.40, 0.41, 0.39]
    (found,) = judged([[contrast(own, controls)]])
    welch = ttest_ind(own, controls, equal_var=False).statistic
    effect = np.mean(own) - np.mean(controls)
    assert found.p_value == pytest.approx(2 * t.sf(welch, 2))
    assert (found.low, found.high) == pytest.approx(t.interval(0.95, 2, effect, effect / welch))


def test_many_seeds_do_not_make_one_lucky_draw_of_tweets_a_finding():
    controls = np.random.default_rng(0).normal(0.4, 0.01, 100)
    (found,) = judged([[contrast(np.full(100, 0.41), controls)]])
    assert found.verdict == "no evidence"
    assert found.detectable_limit == pytest.approx(2.8 * controls.std(ddof=1), rel=0.01)


def test_the_spread_of_much_smaller_selections_is_not_borrowed():
    rng = np.random.default_rng(0)
    large = [[contrast(*rng.normal(0.4, 0.01, (2, 3)))] for _ in range(12)]
    small = [[contrast(*rng.normal(0.2, 0.1, (2, 3)), n_tokens=1e4)] for _ in range(12)]
    alone, together = judged(large)[0], judged(large + small)[0]
    assert (together.low, together.high) == pytest.approx((alone.low, alone.high))


def test_perfect_scores_on_both_sides_leave_an_interval_of_about_two_items():
    (found,) = judged([[contrast([1.0] * 3, [1.0] * 3, noise=0, n_items=80)]])
    assert (found.high, found.verdict) == (pytest.approx(t.ppf(0.975, 79) / 80), "no evidence")


@pytest.mark.parametrize("degrees", [1, 2, 7.5, 40, 3000])
@pytest.mark.parametrize("n_filters", [1, 13, 100])
def test_the_detectable_effect_gets_its_verdict_four_times_in_five(degrees, n_filters):
    found = verdicts.judge([(0, Uncertainty(0.01, degrees, 0.005))] * n_filters)[0]
    threshold = t.isf(0.025 / n_filters, degrees)
    assert nct.sf(threshold, degrees, found.detectable / 0.01) == pytest.approx(0.8, abs=1e-3)


def test_holms_method():
    found = verdicts.holm(np.array([0.04, 0.01, 0.6, 0.011, 0.9]))
    assert found == pytest.approx([0.04 * 3, 0.01 * 5, 1, 0.01 * 5, 1])
