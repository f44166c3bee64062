import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from canen_db.engines.fast import simd, update
from canen_db.engines.fast.steps import MAX_NEIGHBOURS, NEGATIVES, STEP
from tests.oracles import skipgram


def padded(matrix):
    result = simd.zeros(*matrix.shape)
    result[:, : matrix.shape[1]] = matrix
    return result


def learn(words, contexts, rows, steps, alpha, centre_weight=1.0):
    update.learn(words, contexts, np.int32(rows), np.array(steps, STEP), alpha, centre_weight)


@given(
    size=st.integers(1, 70) | st.sampled_from([100, 300]),
    n_words=st.integers(1, 40),
    n_neighbours=st.integers(1, MAX_NEIGHBOURS),
    # The spread of the dot products. At 10, a third are where the sigmoid is flat.
    spread=st.sampled_from([0.1, 1, 10]),
    centre_weight=st.sampled_from([1, 0.25]),
    seed=st.integers(0, 1000),
)
def test_a_step_equals_plain_numpy(size, n_words, n_neighbours, spread, centre_weight, seed):
    rng = np.random.default_rng(seed)
    words = rng.normal(size=(n_words, size))
    contexts = rng.normal(size=(n_words, size)) * spread / size**0.5
    rows = rng.integers(n_words, size=MAX_NEIGHBOURS + 5)
    first, centre = rng.integers(4), rng.integers(len(rows))
    targets = [rows[centre], *rng.integers(n_words, size=NEGATIVES)]

    got = padded(words), padded(contexts)
    learn(*got, rows, [(centre, first, n_neighbours, targets)], 0.1, centre_weight)
    neighbours = np.delete(rows, centre)[first : first + n_neighbours]
    skipgram.step(words, contexts, neighbours, targets[0], targets[1:], 0.1, centre_weight)
    np.testing.assert_allclose(got[0], padded(words), atol=5e-4 if spread > 1 else 1e-5)
    np.testing.assert_allclose(got[1], padded(contexts), atol=5e-4 if spread > 1 else 1e-5)
    assert not np.vstack(got)[:, size:].any()


@pytest.mark.parametrize(("reach", "error"), [(6, 1e-6), (100, 5e-5)])
def test_the_sigmoid_is_close_everywhere_and_never_pushes_the_wrong_way(reach, error):
    dots = np.linspace(-reach, reach, 4000, dtype=np.float32)
    words, contexts = padded(np.ones((len(dots), 1))), padded(np.c_[dots, np.ones(len(dots))])
    rows = np.repeat(range(len(dots)), 2)
    learn(words, contexts, rows, [(2 * i, 2 * i, 1, [i] * 6) for i in range(len(dots))], 1)
    np.testing.assert_allclose(words[:, 1], 1 - expit(dots.astype(float)), atol=error, rtol=0)
    assert (words[:, 1] > 0).all()


def test_groups_can_have_separate_word_matrices_and_share_the_contexts():
    rng = np.random.default_rng(0)
    groups, contexts = rng.normal(size=(2, 9, 20)) / 4, rng.normal(size=(9, 20)) / 4
    got = padded(np.vstack(groups)), padded(contexts)
    # One sentence, 0 1 2, in the first group and then in the second.
    steps = [(1, 0, 2, [1, 3, 4, 5, 6, 7]), (4, 3, 2, [1, 4, 5, 6, 7, 8])]
    learn(*got, [0, 1, 2, 9, 10, 11], steps, 0.5)
    for words, (*_, targets) in zip(groups, steps, strict=True):
        skipgram.step(words, contexts, [0, 2], 1, targets[1:], 0.5)
    np.testing.assert_allclose(got[0][:, :20], np.vstack(groups), atol=1e-5)
    np.testing.assert_allclose(got[1][:, :20], contexts, atol=1e-5)


@pytest.mark.parametrize("size", [1, 8, 17, 100])
def test_rows_are_padded_to_whole_simd_vectors_and_aligned(size):
    matrix = simd.zeros(3, size)
    assert size <= matrix.shape[1] < size + simd.LANES
    assert all(row.ctypes.data % (4 * simd.LANES) == 0 for row in matrix)
