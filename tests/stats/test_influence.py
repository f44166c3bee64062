import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from canen_db.stats import influence


@given(st.integers(0, 10**6))
def test_an_influence_is_what_a_little_more_of_that_point_does_to_scipys_spearman(seed):
    rng = np.random.default_rng(seed)
    x, y = np.append(rng.integers(6, size=(2, 12)), [[0, 5], [5, 0]], axis=1).astype(float)
    rho, influences = influence.of_spearman(x, y)
    assert rho == pytest.approx(spearmanr(x, y)[0])
    # With a hundred copies of every point, one copy more or fewer is a hundredth of its weight.
    point = rng.integers(len(x))
    more, fewer = (
        spearmanr(np.repeat(x, copies), np.repeat(y, copies))[0]
        for copies in (100 + step * (np.arange(len(x)) == point) for step in (1, -1))
    )
    assert influences[point] == pytest.approx((more - fewer) * 50, abs=1e-4)


@given(st.lists(st.tuples(*[st.sampled_from("abcdeA")] * 2, st.floats(-1, 1)), min_size=1))
def test_the_variance_counts_every_two_items_that_share_a_word(rows):
    pairs = [(a, b) for a, b, _ in rows]
    items = influence.Items(pairs)
    merged = np.bincount(items.places(pairs), [value for *_, value in rows])
    words = [({a.lower(), b.lower()}, value) for a, b, value in rows]
    sharing = sum(x * y for first, x in words for second, y in words if first & second)
    same = sum(x * y for first, x in words for second, y in words if first == second)
    assert items.variance(merged) == pytest.approx(max(sharing, same), abs=1e-9)
