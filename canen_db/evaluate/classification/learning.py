"""Training and scoring a classifier. Its cost parameter C is tuned without the test texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.metrics import precision_recall_fscore_support
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from canen_db.evaluate.classification.labelled import ClassificationSet, Rows
from canen_db.stats.intervals import clustered_wilson

Labels = NDArray[np.intp]

# The values of C to try. A tie goes to the lower value.
_COSTS = {"liblinear": (0.0001, 0.001, 0.01, 0.1, 1.0), "smo": (1.0, 4.0, 16.0)}
# Up to this many texts, the kernel matrix is precomputed, which is many times faster.
_MAX_PRECOMPUTED = 8_000


@dataclass(frozen=True)
class ClassifierScore:
    accuracy: float
    low: float
    high: float
    precision: float
    recall: float
    f1: float
    n_tested: int
    costs: list[float]
    is_right: list[bool]


def classify(features: Any, testset: ClassificationSet, classifier: str) -> ClassifierScore:
    labels, costs = testset.labels, []
    predicted = np.full(len(labels), -1)
    for fold in testset.folds:
        trials = _predictions(classifier, features, labels, fold.fit, fold.tune, _COSTS[classifier])
        cost = _COSTS[classifier][np.argmax([np.sum(t == labels[fold.tune]) for t in trials])]
        (final,) = _predictions(classifier, features, labels, fold.train, fold.test, [cost])
        predicted[fold.test] = final
        costs.append(cost)
    return _score(testset, predicted, costs)


def majority(testset: ClassificationSet) -> ClassifierScore:
    """Give every test text the most frequent label of the training texts."""
    predicted = np.full(len(testset.labels), -1)
    for fold in testset.folds:
        predicted[fold.test] = np.bincount(testset.labels[fold.train]).argmax()
    return _score(testset, predicted, [])


def _predictions(
    classifier: str, features: Any, labels: Labels, train: Rows, test: Rows, costs: Sequence[float]
) -> list[Labels]:
    """Fit on the rows `train` with each value of C, and predict the labels of the rows `test`."""
    x_train, x_test = features[train], features[test]
    if not issparse(features):
        scaler = StandardScaler().fit(x_train)
        x_train, x_test = (scaler.transform(x.astype(np.float64)) for x in (x_train, x_test))
    model: Any = LinearSVC(dual=False) if classifier == "liblinear" else SVC(gamma="auto")
    if classifier == "smo" and len(train) <= _MAX_PRECOMPUTED:
        model = SVC(kernel="precomputed")
        x_train, x_test = rbf_kernel(x_train), rbf_kernel(x_test, x_train)
    return [model.set_params(C=cost).fit(x_train, labels[train]).predict(x_test) for cost in costs]


def _score(testset: ClassificationSet, predicted: Labels, costs: list[float]) -> ClassifierScore:
    gold, predicted = testset.labels[testset.tested], predicted[testset.tested]
    precision, recall, f1, _ = precision_recall_fscore_support(
        gold, predicted, average="weighted", zero_division=0
    )
    is_right = gold == predicted
    low, high = clustered_wilson(is_right, testset.wordings[testset.tested])
    return ClassifierScore(
        float(is_right.mean()),
        low,
        high,
        precision,
        recall,
        f1,
        len(gold),
        costs,
        is_right.tolist(),
    )
