"""The scores of a model under each pooling, and those of the baselines."""

import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import loky
import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from canen_db.evaluate.classification import learning, pooling
from canen_db.evaluate.classification.labelled import ClassificationSet
from canen_db.models.vectors import Embedding
from canen_db.text.tokenise import Tokens


@contextmanager
def _solver_settings() -> Iterator[None]:
    with (
        # With one BLAS thread, results do not depend on the number of cores.
        threadpool_limits(1),
        # If the solver stops early for some C, that C is still judged by its accuracy.
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield


@_solver_settings()
def model_rows(
    testset: ClassificationSet, tokens: Tokens, embedding: Embedding, phrases: pl.DataFrame
) -> list[dict[str, Any]]:
    known = pooling.known_words(tokens, embedding.index, phrases)
    n_known = np.array([len(rows) for rows in known.rows])[testset.tested]
    n_missing = np.array(known.n_missing)[testset.tested].sum()
    coverage = {
        "n_unknown": int(np.sum(n_known == 0)),
        "oov_pct": float(100 * n_missing / max(n_missing + n_known.sum(), 1)),
    }
    features = pooling.pooled(known, embedding.vectors)
    # The solvers release the GIL. The widest features take longest, so they start first.
    pool = ThreadPoolExecutor(min(loky.cpu_count(), len(features)))
    try:
        scores = {
            name: pool.submit(learning.classify, features[name], testset, testset.classifier)
            for name in reversed(features)
        }
        return [{"pooling": name, **vars(scores[name].result()), **coverage} for name in features]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@_solver_settings()
def baseline_rows(testset: ClassificationSet, tokens: Tokens) -> list[dict[str, Any]]:
    scores = {
        "majority": learning.majority(testset),
        "bag_of_words": learning.classify(pooling.bag_of_words(tokens), testset, "liblinear"),
    }
    return [{"baseline": name, **vars(score)} for name, score in scores.items()]
