"""Semantic change as the method states it, in plain NumPy and Python."""

import numpy as np
from sklearn.neighbors import NearestNeighbors


def distances(a, b):
    """Return the distance of each shared word, given two dictionaries from word to vector."""
    a, b = normalised(a), normalised(b)
    shared = sorted(a.keys() & b.keys())
    u, _, vt = np.linalg.svd(sum(np.outer(a[word], b[word]) for word in shared))
    rotated = {word: a[word] @ u @ vt for word in shared}
    norm = np.linalg.norm
    return {w: 1 - rotated[w] @ b[w] / norm(rotated[w]) / norm(b[w]) for w in shared}


def normalised(vectors):
    unit = {word: np.float64(v) / np.linalg.norm(np.float64(v)) for word, v in vectors.items()}
    mean = sum(unit.values()) / len(unit)
    return {word: vector - mean for word, vector in unit.items()}


def accuracy(values, classes, cut=None):
    ranked = sorted(values, key=lambda word: (-values[word], word))
    predicted_changed = ranked[: len(ranked) // 2 if cut is None else cut]
    return sum((word in predicted_changed) == classes[word] for word in ranked) / len(ranked)


def neighbour_distances(a, b, max_candidates=5000):
    """The dictionaries are in order of frequency."""
    ranks = [{word: rank for rank, word in enumerate(model)} for model in (a, b)]
    shared = [word for word in a if word in b]
    candidates = sorted(shared, key=lambda word: max(model[word] for model in ranks))[
        :max_candidates
    ]
    k = max(len(candidates) // 10, 1)

    def nearest(vectors, word):
        others = [other for other in candidates if other != word]
        search = NearestNeighbors(n_neighbors=k, metric="cosine").fit([vectors[o] for o in others])
        return {others[i] for i in search.kneighbors([vectors[word]], return_distance=False)[0]}

    return {word: 1 - len(nearest(a, word) & nearest(b, word)) / k for word in shared}


def cross_validated(rankings, classes):
    ordered_words = sorted(classes, key=lambda word: (classes[word], word))
    right = 0
    for fold in range(10):
        rests = [
            {w: v for w, v in values.items() if w not in ordered_words[fold::10]}
            for values in rankings
        ]
        n = len(rests[0])
        totals = {c: round(n * sum(accuracy(r, classes, c) for r in rests)) for c in range(n + 1)}
        cut = min(totals, key=lambda c: (-totals[c], abs(c - n // 2)))
        for values, rest in zip(rankings, rests, strict=True):
            ordered = sorted(rest.values(), reverse=True)
            if cut in (0, n):
                threshold = np.inf if cut == 0 else -np.inf
            else:
                threshold = (ordered[cut - 1] + ordered[cut]) / 2
            right += sum(
                (values[word] > threshold) == classes[word] for word in ordered_words[fold::10]
            )
    return right / len(classes) / len(rankings)
