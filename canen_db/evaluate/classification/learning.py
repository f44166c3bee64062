"""Learning labels from features, with C tuned away from the test texts, and scoring the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.metrics import precision_recall_fscore_support
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from canen_db.evaluate.classification.labelled import Labelled, Rows
from canen_db.stats.intervals import wilson

Labels = NDArray[np.intp]
# Given a C, the labels of some texts.
Predict = Callable[[float], Labels]

# The values of C to try. Of two that do as well, the lower is taken.
_COSTS = {"liblinear": (0.0001, 0.001, 0.01, 0.1, 1.0), "smo": (1.0, 4.0, 16.0)}
# Up to this many texts, the kernel is one matrix product, which is many times as quick.
_MOST_FOR_A_MATRIX = 8_000


@dataclass(frozen=True)
class Score:
    accuracy: float
    low: float
    high: float
    precision: float
    recall: float
    f1: float
    n_tested: int
    costs: list[float]
    is_right: list[bool]


def classify(features: Any, labelled: Labelled, classifier: str) -> Score:
    labels, costs = labelled.labels, []
    predicted = np.full(len(labels), -1)
    for fold in labelled.folds:
        tried = map(_learner(classifier, features, labels, fold.fit, fold.tune), _COSTS[classifier])
        n_right = [np.sum(given == labels[fold.tune]) for given in tried]
        costs.append(_COSTS[classifier][np.argmax(n_right)])
        del tried
        predicted[fold.test] = _learner(classifier, features, labels, fold.train, fold.test)(
            costs[-1]
        )
    return _scored(labelled, predicted, costs)


def majority(labelled: Labelled) -> Score:
    """Give every text the label that is commonest among those learned from."""
    predicted = np.full(len(labelled.labels), -1)
    for fold in labelled.folds:
        predicted[fold.test] = np.bincount(labelled.labels[fold.train]).argmax()
    return _scored(labelled, predicted, [])


def _learner(classifier: str, features: Any, labels: Labels, known: Rows, asked: Rows) -> Predict:
    own, others = features[known], features[asked]
    if not issparse(features):
        scaler = StandardScaler().fit(own)
        own, others = (scaler.transform(one.astype(np.float64)) for one in (own, others))
    model: Any = LinearSVC(dual=False) if classifier == "liblinear" else SVC(gamma="auto")
    if classifier == "smo" and len(known) <= _MOST_FOR_A_MATRIX:
        model, own, others = SVC(kernel="precomputed"), rbf_kernel(own), rbf_kernel(others, own)
    return lambda cost: model.set_params(C=cost).fit(own, labels[known]).predict(others)


def _scored(labelled: Labelled, predicted: Labels, costs: Sequence[float]) -> Score:
    gold, given = labelled.labels[labelled.tested], predicted[labelled.tested]
    precision, recall, f1, _ = precision_recall_fscore_support(
        gold, given, average="weighted", zero_division=0
    )
    is_right = gold == given
    low, high = interval(is_right, labelled.wordings[labelled.tested])
    measures = (float(is_right.mean()), low, high, precision, recall, f1)
    return Score(*measures, len(gold), list(costs), is_right.tolist())


def interval(is_right: NDArray[np.bool_], wordings: Labels) -> tuple[float, float]:
    """Return Wilson's interval, on as many texts as these are worth if some repeat others."""
    accuracy, n = is_right.mean(), len(is_right)
    apart = n * accuracy * (1 - accuracy)
    together = np.sum(np.bincount(wordings, is_right - accuracy) ** 2)
    n = n * min(apart / together, 1) if together else len(np.unique(wordings))
    return wilson(float(accuracy), n)
