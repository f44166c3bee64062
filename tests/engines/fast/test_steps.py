from collections import Counter, defaultdict
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from gensim.models import Word2Vec
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, chisquare

from canen_db.engines import sampling
from canen_db.engines.fast import draws
from canen_db.engines.fast.steps import STEP, Planner
from canen_db.engines.params import Params

COUNTS = np.array([90_000, 6_000, 3_000, 700, 200, 60, 30, 10])


def plan(tokens, lengths, counts=COUNTS, seed=0, alpha=0.025, **params):
    planner = Planner(counts, Params(**params))
    blocks = planner.steps(np.int32(tokens), np.cumsum([0, *lengths]), alpha, np.uint64(seed))
    return np.concatenate([np.empty(0, STEP), *blocks])


def gensim_with(counts, **params):
    model = Word2Vec(vector_size=1, min_count=1, sorted_vocab=0, **params)
    model.build_vocab_from_freq({str(rank): int(count) for rank, count in enumerate(counts)})
    return model


@given(
    lengths=st.lists(st.integers(0, 60), min_size=1, max_size=5),
    window=st.integers(1, 70),
    negative=st.integers(1, 17),
    alpha=st.sampled_from([1e-9, 0.025, 0.08, 1]),
    seed=st.integers(0, 2**64 - 1),
)
def test_each_word_meets_a_window_within_its_sentence_and_each_pair_its_negatives(
    lengths, window, negative, alpha, seed
):
    # Every token is word 1, and every negative is word 0.
    options = {"counts": np.array([10**6, 1]), "seed": seed, "window": window, "negative": negative}
    steps = plan([1] * sum(lengths), lengths, ns_exponent=10, alpha=alpha, **options)
    weight = Planner(COUNTS, Params(negative=negative)).centre_weight
    met, n_negatives, weights = defaultdict(set), Counter(), Counter()
    for centre, first, n_neighbours, targets in steps.tolist():
        assert targets[0] == 1
        for position in np.delete(range(sum(lengths)), centre)[first : first + n_neighbours]:
            met[centre].add(position)
            n_negatives[centre, position] += list(targets).count(0)
            weights[centre, position] += weight

    assert set(n_negatives.values()) <= {negative}
    assert list(weights.values()) == pytest.approx([1] * len(weights))
    for start, end in pairwise(np.cumsum([0, *lengths])):
        for centre in range(start, end):
            radius = max((abs(position - centre) for position in met[centre]), default=1)
            assert radius <= window
            assert met[centre] == {i for i in range(start, end) if 0 < abs(i - centre) <= radius}


@pytest.mark.parametrize("block_size", [1, 7])
def test_the_steps_do_not_depend_on_the_block_size(block_size):
    tokens, lengths = np.arange(70) % 8, [50, 1, 0, 19]
    whole = plan(tokens, lengths, window=30, negative=12)
    with patch("canen_db.engines.fast.steps._STEPS_PER_BLOCK", block_size):
        assert plan(tokens, lengths, window=30, negative=12).tobytes() == whole.tobytes()


@pytest.mark.parametrize(("alpha", "maximum"), [(1e-9, 16), (0.025, 10), (0.05, 5), (1, 1)])
def test_a_higher_learning_rate_means_fewer_neighbours_per_step(alpha, maximum):
    assert plan([0] * 100, [100], window=50, alpha=alpha)["n_neighbours"].max() == maximum


def test_a_windows_radius_is_uniform():
    steps = plan([0] * 10_000, [10_000], window=7, alpha=0.01)[7:-7]
    assert chisquare(np.bincount(steps["n_neighbours"])[2::2], [len(steps) / 7] * 7).pvalue > 0.01


@pytest.mark.parametrize("exponent", [0.75, 0, -0.5])
def test_negatives_are_independent_and_have_gensims_distribution(exponent):
    expected = np.diff(gensim_with(COUNTS, ns_exponent=exponent).cum_table, prepend=0)
    expected = expected / expected.sum()
    steps = plan([0] * 20_000, [40] * 500, ns_exponent=exponent, window=40, negative=10)
    drawn = steps["targets"][:, 1:].ravel()
    assert chisquare(np.bincount(drawn), expected * len(drawn)).pvalue > 0.001
    # Compare with the next slot, the next step, and the step for the next neighbours.
    for gap in (1, 5, 10):
        n_same = int((drawn[gap:] == drawn[:-gap]).sum())
        assert binomtest(n_same, len(drawn) - gap, expected @ expected).pvalue > 0.001


@given(st.lists(st.integers(1, 10**9), min_size=1, max_size=50), st.floats(-10, 10))
def test_the_alias_table_gives_each_word_its_exact_probability(counts, exponent):
    weights = np.array([count**exponent for count in counts])
    table = draws.alias_table(sampling.negative_probabilities(np.array(counts), exponent))
    word_share, given = table[:, 0] / 2**32, np.zeros(len(counts))
    np.add.at(given, table[:, 1], word_share)
    np.add.at(given, table[:, 2], 1 - word_share)
    np.testing.assert_allclose(given / len(counts), weights / weights.sum(), atol=1e-9, rtol=0)


@pytest.mark.parametrize("sample", [0, 1e-5, 1e-3, 0.5])
def test_words_are_kept_as_often_as_gensim_keeps_them(sample):
    expected = gensim_with(COUNTS, sample=sample).wv.expandos["sample_int"] / (2**32 - 1)
    tokens, n = np.tile(np.arange(8, dtype=np.int32), 5000), 5000
    planner = Planner(COUNTS, Params(sample=sample))
    kept, bounds = planner.subsample(tokens, np.arange(0, 8 * n + 1, 8), np.uint64(3))
    for n_kept, probability in zip(np.bincount(kept, minlength=8), expected, strict=True):
        assert binomtest(n_kept, n, probability).pvalue > 0.001
    # Each sentence was 0 to 7 in order, so a wrong bound would make a sentence decrease.
    assert (len(bounds), bounds[0], bounds[-1]) == (n + 1, 0, len(kept))
    assert all((np.diff(kept[start:end]) > 0).all() for start, end in pairwise(bounds))
