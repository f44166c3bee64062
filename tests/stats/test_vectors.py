import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cdist

from canen_db.stats import vectors

A, B = np.random.default_rng(0).normal(1, 1, (2, 50, 6)).astype(np.float32)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(vectors, "_ROWS_PER_BLOCK", 7)
    monkeypatch.setattr(vectors, "_COSINES_PER_BLOCK", 100)


def test_the_rotation_equals_scipys_on_the_centred_rows():
    rows_a, rows_b = np.arange(30), np.arange(49, 19, -1)
    expected, _ = orthogonal_procrustes(vectors.centred(A)[rows_a], vectors.centred(B)[rows_b])
    found = vectors.procrustes(vectors.CentredRows(A), vectors.CentredRows(B), rows_a, rows_b)
    assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("k", [1, 8, 25, 99])
def test_nearest_neighbours_are_the_other_candidates_in_order_of_cosine(k):
    rows, candidates = np.arange(10, 40), np.arange(0, 50, 2)
    ordered = candidates[np.argsort(cdist(A[rows], A[candidates], "cosine"))]
    expected = [list(others[others != row][:k]) for row, others in zip(rows, ordered, strict=True)]
    assert vectors.nearest_neighbours(A, rows, candidates, k) == expected
