import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact, mannwhitneyu, permutation_test, spearmanr

from canen_db.stats import intervals, significance


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans(), st.booleans()), max_size=90))
def test_an_accuracys_interval_p_value_and_auc_equal_scipys(rows):
    values, actual, predicted = map(
        np.array, zip(*rows, (9, True, True), (-1, False, False), strict=True)
    )
    found = significance.of_accuracy(values, predicted, actual)
    wilson = binomtest(sum(predicted == actual), len(actual)).proportion_ci(method="wilson")
    table = [[sum(side & actual), sum(side & ~actual)] for side in (predicted, ~predicted)]
    u = mannwhitneyu(values[actual], values[~actual], method="asymptotic").statistic
    assert (found.low, found.high) == pytest.approx(wilson)
    assert found.p_value == pytest.approx(fisher_exact(table, alternative="greater").pvalue)
    assert found.auc == pytest.approx(u / sum(actual) / sum(~actual))


def test_a_spearman_p_value_equals_scipys_and_its_interval_covers():
    rng, truth, covered = np.random.default_rng(0), 6 / np.pi * np.arcsin(0.5 / 2), 0
    for _ in range(500):
        x, y = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 40).T
        rho, p_value = spearmanr(x, y, alternative="greater")
        found = significance.of_spearman(rho, 40)
        assert found.p_value == pytest.approx(p_value)
        covered += found.low <= truth <= found.high
    assert 0.92 <= covered / 500 <= 0.98
    assert significance.of_spearman(found.chance_high, 40).p_value == pytest.approx(0.025)


def test_repeated_items_do_not_narrow_an_interval_or_lower_a_p_value():
    a, b = np.random.default_rng(0).random((2, 80)) < [[0.8], [0.6]]
    wilson = binomtest(int(sum(a)), 80).proportion_ci(method="wilson")
    exact = binomtest(int(sum(a & ~b)), int(sum(a != b))).pvalue
    for items in (np.arange(80), np.tile(np.arange(80), 3)):
        assert intervals.clustered_wilson(a[items], items) == pytest.approx(wilson)
        assert significance.mcnemar(1.0 * a[items], 1.0 * b[items], items) == pytest.approx(exact)


def test_mcnemars_test_with_unequal_clusters_is_close_to_flipping_their_signs():
    rng = np.random.default_rng(0)
    a, b = 1.0 * (rng.random((2, 300)) < [[0.72], [0.66]])
    clusters = rng.integers(150, size=300)
    flipped = permutation_test(
        [np.bincount(clusters, a - b)], np.sum, permutation_type="samples", random_state=0
    )
    assert 0.02 < flipped.pvalue < 0.9
    assert significance.mcnemar(a, b, clusters) == pytest.approx(flipped.pvalue, abs=0.02)
