"""Semantic change as the method states it, in plain NumPy and Python."""

import numpy as np


def distances(a, b):
    """Return the distance of each shared word, given two dictionaries from word to vector."""
    a, b = normalised(a), normalised(b)
    shared = sorted(a.keys() & b.keys())
    u, _, vt = np.linalg.svd(sum(np.outer(a[word], b[word]) for word in shared))
    turned = {word: a[word] @ u @ vt for word in shared}
    norm = np.linalg.norm
    return {w: 1 - turned[w] @ b[w] / norm(turned[w]) / norm(b[w]) for w in shared}


def normalised(vectors):
    unit = {word: np.float64(v) / np.linalg.norm(np.float64(v)) for word, v in vectors.items()}
    mean = sum(unit.values()) / len(unit)
    return {word: vector - mean for word, vector in unit.items()}


def accuracy(values, classes, cut=None):
    ranked = sorted(values, key=lambda word: (-values[word], word))
    called = ranked[: len(ranked) // 2 if cut is None else cut]
    return sum((word in called) == classes[word] for word in ranked) / len(ranked)
