"""One step of skip-gram with shared negatives, in plain NumPy and double precision."""

import numpy as np
from scipy.special import expit


def step(words, contexts, neighbours, centre, negatives, alpha, centre_weight=1.0):
    negatives = [word for word in negatives if word != centre]
    targets = [centre, *negatives]
    labels = np.array([1] + [0] * len(negatives))
    weights = np.array([centre_weight] + [1] * len(negatives))

    before = contexts[targets]
    dots = words[neighbours] @ before.T
    gradients = alpha * weights * (labels - expit(dots))
    for row, gradient in zip(neighbours, gradients, strict=True):
        np.add.at(contexts, targets, np.outer(gradient, words[row]))
        words[row] += gradient @ before
