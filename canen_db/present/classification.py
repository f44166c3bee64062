"""Describes classification scores: which model is best, and whether the difference is clear."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from canen_db.base.arrays import Floats
from canen_db.base.wording import counted, listed, testset_label
from canen_db.evaluate import testsets
from canen_db.evaluate.classification.labelled import ClassificationSet
from canen_db.present import labels
from canen_db.present.blocks import Table
from canen_db.stats.intervals import ALPHA
from canen_db.stats.multiple_testing import holm
from canen_db.stats.significance import mcnemar
from canen_db.store.database import Connection
from canen_db.store.sql_files import query

_MAX_NAMES = 9


@dataclass(frozen=True)
class _Candidate:
    name: str
    short_name: str
    # For each test text, the share of seeds with which it is labelled correctly.
    correct: Floats
    bag_of_words: Floats
    majority: Floats
    n_seeds: int


def tables(scores: pl.DataFrame) -> Iterator[Table]:
    """Yield a table for each test set, given rows of classification_by_filter or a study's."""
    models = ["filter", pl.col("model_ids").list.min()]
    accuracies = {
        pooling: pl.col("accuracy").filter(pl.col("pooling") == pooling).first().over(models)
        for pooling in ("max", "min", "concat", "mean")
    }
    for rows in scores.partition_by("testset", "group_by"):
        first = rows.row(0, named=True)
        columns = ["filter", "group_name", *accuracies, "accuracy_sd", "low", "high", "f1"]
        columns += ["bag_of_words", "oov_pct", "n_unknown", *labels.RECIPE_COLUMNS]
        if rows["n_seeds"].max() != 1:
            columns.append("n_seeds")
        yield labels.score_table(
            rows.with_columns(**accuracies).filter(pooling="mean"),
            columns,
            f"Classification: accuracy on {testset_label(first['testset'], first['is_synthetic'])} "
            f"by pooling, with {first['classifier']}",
            f"{counted(first['n_tested'], 'text')} tested; the majority class scores "
            f"{first['majority']:.3f}. The interval and f1 are for mean pooling.",
        )


def summarise(con: Connection, scores: pl.DataFrame, numbered: bool = False) -> list[str]:
    """Return a paragraph for each test set. `numbered` names a study's selections by position."""
    if scores.is_empty():
        return []
    scores = scores.filter(pooling="mean").drop_nulls("accuracy")
    paragraphs = []
    for labelled in testsets.stored_labelled(con):
        for rows in scores.filter(testset=labelled.name).partition_by("group_by"):
            candidates = []
            for row in rows.iter_slices(1):
                parameters = [row["model_ids"][0].to_list(), labelled.name, labelled.stamp]
                seeds = con.execute(query("present/right_answers"), parameters).fetchall()
                correct, bag_of_words, majority = np.mean(seeds, axis=0)
                qualifier = labels.qualifier(row, scores, ["group_name", *labels.RECIPE_COLUMNS])
                label = row["filter"][0] + qualifier
                short_name = f"no. {row['position'][0]}" if numbered else f"'{label}'"
                name = f"{short_name} ({label})" if numbered else short_name
                candidates.append(
                    _Candidate(name, short_name, correct, bag_of_words, majority, len(seeds))
                )
            paragraphs.append(" ".join(_sentences(labelled, candidates)))
    return paragraphs


def _sentences(labelled: ClassificationSet, candidates: list[_Candidate]) -> Iterator[str]:
    wordings = labelled.wordings[labelled.tested]
    best, *others = sorted(candidates, key=lambda candidate: -candidate.correct.mean())
    yield (
        f"On {testset_label(labelled.name, labelled.is_synthetic)}, with mean pooling, "
        f"{best.name} has {'the highest accuracy:' if others else 'an accuracy of'} "
        f"{best.correct.mean():.1%} on {counted(len(wordings), 'test text')}."
    )
    if others:
        # The best candidate was chosen by its score, so every pair counts as a comparison.
        p_values = np.ones(len(candidates) * len(others) // 2)
        p_values[: len(others)] = [mcnemar(best.correct, rest.correct, wordings) for rest in others]
        adjusted = zip(others, holm(p_values), strict=False)
        tied = [other.short_name for other, p_value in adjusted if p_value > ALPHA]
        test = "By McNemar's test with Holm's correction, it is"
        if len(tied) == len(others):
            lowest = others[-1].correct.mean()
            yield f"{test} not significantly better than any other; the lowest has {lowest:.1%}."
        elif tied:
            yield (
                f"{test} significantly better than {len(others) - len(tied)} of the other "
                f"{len(others)}, but not than {listed(tied, _MAX_NAMES)}."
            )
        else:
            yield f"{test} significantly better than every other."
    for name, baseline in (("bag-of-words", best.bag_of_words), ("majority-class", best.majority)):
        is_significant = mcnemar(best.correct, baseline, wordings) * len(candidates) <= ALPHA
        yield (
            f"The {name} baseline has {baseline.mean():.1%}, which is "
            f"{'significantly' if is_significant else 'not significantly'} "
            f"{'worse' if baseline.mean() < best.correct.mean() else 'better'}."
        )
    if others and min(candidate.n_seeds for candidate in candidates) == 1:
        yield "This result is for these models only: other seeds may give another order."
