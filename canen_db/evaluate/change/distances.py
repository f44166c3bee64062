"""How differently two models, which were trained separately, represent each test word."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from canen_db.base.arrays import Floats, Positions
from canen_db.models.vectors import Embedding
from canen_db.stats.vectors import CentredRows, cosines, neighbour_masks, procrustes

# A word's neighbours are the nearest tenth of the most frequent words that both models know.
MAX_CANDIDATES = 5_000
NEIGHBOUR_SHARE = 0.1


@dataclass(frozen=True)
class WordDistances:
    # The cosine distance, after the models are aligned by orthogonal Procrustes.
    distance: float
    # The share of the word's nearest neighbours that differ, after Gonen et al. (2020).
    neighbour_distance: float
    # The word's share of each model's tokens.
    frequencies: tuple[float, float]


class Space:
    """A model, prepared for alignment with several others."""

    def __init__(self, embedding: Embedding) -> None:
        self.embedding, self.centred = embedding, CentredRows(embedding.vectors)


def between(a: Space, b: Space, forms: Mapping[str, str]) -> tuple[dict[str, WordDistances], int]:
    """Return the distances of the words that both models know, and the shared vocabulary's size."""
    shared = a.embedding.rows_shared_with(b.embedding)
    row_in_a, row_in_b = a.embedding.rows(forms), b.embedding.rows(forms)
    words = [word for word in row_in_a if word in row_in_b]
    if not words:
        return {}, shared.shape[1]
    rows = np.array([[row_in_a[word] for word in words], [row_in_b[word] for word in words]])
    rotation = procrustes(a.centred, b.centred, shared[0], shared[1])
    aligned = 1 - cosines(a.centred[rows[0]] @ rotation, b.centred[rows[1]])
    neighbours = _neighbour_distances(a.embedding, b.embedding, rows, shared)
    in_a, in_b = a.embedding.frequencies(forms), b.embedding.frequencies(forms)
    by_word = {
        word: WordDistances(float(aligned[i]), float(neighbours[i]), (in_a[word], in_b[word]))
        for i, word in enumerate(words)
    }
    return by_word, shared.shape[1]


def _neighbour_distances(a: Embedding, b: Embedding, rows: Positions, shared: Positions) -> Floats:
    """`rows` and `shared` each hold row numbers in a, and then those of the same words in b."""
    candidates = shared[:, np.argsort(shared.max(axis=0), kind="stable")[:MAX_CANDIDATES]]
    k = max(int(candidates.shape[1] * NEIGHBOUR_SHARE), 1)
    masks_a = neighbour_masks(a.vectors, rows[0], candidates[0], k)
    masks_b = neighbour_masks(b.vectors, rows[1], candidates[1], k)
    overlaps = [
        np.sum(in_a & in_b, axis=1) / np.maximum(in_a.sum(axis=1), in_b.sum(axis=1))
        for in_a, in_b in zip(masks_a, masks_b, strict=True)
    ]
    return np.asarray(1 - np.concatenate(overlaps))
