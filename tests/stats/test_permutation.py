import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import null_space
from scipy.stats import ttest_ind, zscore

from canen_db.stats import permutation, residuals
from canen_db.stats.permutation import AuthorSides


def units(n_focus, n_rest, n_both=0):
    sides = [[True]] * n_focus + [[False]] * n_rest + [[True, False]] * n_both
    rows = [(author, side) for author, own in enumerate(sides) for side in own]
    return AuthorSides.of(*map(np.array, zip(*rows, strict=True)))


@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 6))
def test_permutations_keep_each_sides_size_and_an_author_of_both_sides_on_both(own, rest, both):
    made = units(own, rest, both)
    labellings = made.labellings(0)
    assert (labellings[:, 0] == made.in_focus).all()
    assert (labellings[made.authors < own + rest].sum(axis=0) == own).all()
    for author in range(own + rest, own + rest + both):
        first, second = labellings[made.authors == author]
        assert (first != second).all()
    assert (labellings.any(axis=1) & ~labellings.all(axis=1)).all()


@pytest.mark.parametrize(
    ("sizes", "enough"),
    [
        ((4, 500), False),
        ((6, 6), False),  # 924 ways.
        ((6, 7), True),
        ((5, 50_000), True),
        ((0, 0, 9), False),
        ((0, 0, 10), True),
    ],
)
def test_a_test_takes_five_authors_a_side_and_a_thousand_ways_to_label_them(sizes, enough):
    assert units(*sizes).are_enough == enough


def test_a_distance_is_the_gap_across_the_shared_direction_over_welchs_variance(monkeypatch):
    monkeypatch.setattr(permutation, "_UNITS_PER_CHUNK", 4)
    rng, labellings = np.random.default_rng(0), units(6, 14).labellings(0)
    using, means = np.array([0, 1, 5, 6, 7, 8, 12, 15, 19]), rng.normal(1, 1, (9, 5))
    found = permutation.distances(labellings, using, means.astype(np.float32))
    means = means @ null_space(means.sum(axis=0, keepdims=True))
    spread = means.var(axis=0, ddof=1).sum()
    for labels, distance in zip(labellings[using].T, found, strict=True):
        if min(labels.sum(), (~labels).sum()) < 3:
            assert np.isnan(distance)
            continue
        sides = (means[labels], means[~labels])
        variance = doubt = 0
        for side in sides:
            n, own = len(side), side.var(axis=0, ddof=1).sum()
            variance += (part := max(own, spread / n) / n)
            doubt += part**2 / (n - 1)
        expected = np.sum((sides[0].mean(axis=0) - sides[1].mean(axis=0)) ** 2) / variance
        assert distance == pytest.approx(expected ** (1 + doubt / variance**2) ** -0.5, rel=1e-4)


def test_with_one_informative_dimension_the_statistic_comes_from_scipys_welch_test():
    rng, labellings = np.random.default_rng(1), units(12, 18).labellings(0)
    x = rng.normal(size=30)
    x -= x.mean()  # So the first dimension is the shared direction.
    means = np.column_stack([np.full(30, 3), x]).astype(np.float32)
    found = permutation.distances(labellings, np.arange(30), means)
    for labels, statistic in zip(labellings.T, found, strict=True):
        welch = ttest_ind(x[labels], x[~labels], equal_var=False)
        root = np.sqrt(1 + 1 / welch.df)
        assert statistic**root == pytest.approx(welch.statistic**2, rel=1e-3, abs=1e-6)


def test_q_values_are_benjamini_and_hochbergs_for_each_words_place_among_all_permuted_scores():
    found = np.random.default_rng(0).gamma(2, size=(50, 201))
    found[:8, 0] += 12
    z = zscore(found, axis=1)
    p_values = [(1 + np.sum(z[:, 1:] >= own)) / (1 + z[:, 1:].size) for own in z[:, 0]]
    # By definition, q is the least of m p / rank(p) over this p-value and all larger ones.
    ratios = {p: 50 * p / sum(other <= p for other in p_values) for p in p_values}
    q_values = [min(ratio for other, ratio in ratios.items() if other >= p) for p in p_values]
    assert permutation.q_values(found) == pytest.approx(q_values)
    expected = (found[:, 0] - found[:, 1:].mean(axis=1)) / found[:, 1:].std(axis=1)
    assert permutation.z_scores(found) == pytest.approx(expected)


@pytest.mark.parametrize("sizes", [(15, 45), (45, 15), (5, 10, 25)])
def test_a_side_that_only_uses_words_less_is_seldom_found_to_use_them_differently(sizes):
    """Its authors have fewer uses each, so that their mean contexts are noisier."""
    rng, made, n_found = np.random.default_rng(0), units(*sizes), 0
    labellings = made.labellings(0)
    for _ in range(20):
        rows = []
        for _ in range(40):
            using = np.flatnonzero(
                rng.random(len(made.authors)) < np.where(made.in_focus, 0.6, 0.9)
            )
            noise = rng.normal(size=(len(using), 30)) * np.where(made.in_focus[using, None], 1, 0.4)
            rows.append(permutation.distances(labellings, using, np.float32(1 + noise)))
        n_found += (permutation.q_values(np.array(rows)) <= 0.05).any()
    assert n_found <= 3


def test_a_score_is_beyond_the_trend_in_frequency_and_one_lopsided_word_keeps_its_own():
    rng = np.random.default_rng(0)
    sizes = np.geomspace(20, 20_000, 3000)
    uses = rng.poisson(sizes, (3, 3000)) + 1
    values = (1 + 0.2 * rng.normal(size=3000)) / np.log(sizes)
    uses[0, 2000] *= 30
    values[2000] = 2.2 / np.log(sizes[2000])  # Six deviations up, yet not the highest value.
    scores = residuals.standardised_residuals(values, uses, 0)
    assert scores.argmax() == 2000 != values.argmax()
    for third in np.split(scores, 3):
        assert (third.mean(), abs(third).mean()) == pytest.approx((0, 1), abs=0.1)
