"""Which model suits a labelled set, in plain words, and whether the test texts can tell."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import binom, norm

from canen_db.base.arrays import Floats
from canen_db.base.wording import counted, listed, set_name
from canen_db.evaluate import testsets
from canen_db.evaluate.classification.labelled import Labelled
from canen_db.stats.intervals import ALPHA
from canen_db.stats.multiple_testing import holm
from canen_db.store.database import Connection
from canen_db.store.sql_files import query

_MOST_NAMED = 9


@dataclass(frozen=True)
class _Entrant:
    name: str
    # Its number in the study's tables, if they have numbers, or else its name in quotes.
    short: str
    # For each tested text, the share of the seeds with which it gets its label.
    right: Floats
    bag_of_words: Floats
    majority: Floats
    n_seeds: int


def p_value(a: Floats, b: Floats, wordings: NDArray[np.intp]) -> float:
    """Test whether two are right as often: McNemar's test, with the texts of a wording as one."""
    gaps = np.bincount(wordings, a - b)
    if not len(gaps := gaps[np.abs(gaps) > 1e-9]):
        return 1.0
    if np.ptp(np.abs(gaps)) < 1e-9:
        return float(min(2 * binom.cdf(min(np.sum(gaps > 0), np.sum(gaps < 0)), len(gaps), 0.5), 1))
    # Where the gaps differ in size, the chance of their signs is approximated.
    beyond = max(abs(gaps.sum()) - np.abs(gaps).min(), 0)
    return float(2 * norm.sf(beyond / np.sqrt(np.sum(gaps**2))))


def summarise(con: Connection, rows: pl.DataFrame) -> list[str]:
    """Return a paragraph for each test set, given rows of classification_by_filter or its like."""
    rows = rows.filter(pooling="mean").drop_nulls("accuracy")
    how = [
        name for name in ("region", "profile", "engine", "settings") if rows[name].n_unique() > 1
    ]
    has_numbers = "position" in rows.columns and rows["filter"].str.ends_with("]").any()
    paragraphs = []
    for labelled in testsets.stored_labelled(con):
        entrants = []
        for row in rows.filter(testset=labelled.name).iter_rows(named=True):
            asked = [row["model_ids"], labelled.name, labelled.stamp]
            seeds = con.execute(query("evaluate/right_answers"), asked).fetchall()
            name = row["filter"] + f" ({', '.join(row[one] for one in how)})" * bool(how)
            right, bag_of_words, majority = np.mean(seeds, axis=0)
            short = f"no. {row['position']}" if has_numbers else f"'{name}'"
            name = f"{short} ({name})" if has_numbers else short
            entrants.append(_Entrant(name, short, right, bag_of_words, majority, len(seeds)))
        if entrants:
            paragraphs.append(" ".join(_sentences(labelled, entrants)))
    return paragraphs


def _sentences(labelled: Labelled, entrants: list[_Entrant]) -> Iterator[str]:
    wordings = labelled.wordings[labelled.tested]
    best, *others = sorted(entrants, key=lambda one: -one.right.mean())
    on = set_name(labelled.name, labelled.is_synthetic)
    yield (
        f"On {on}, with mean pooling, {best.name} "
        f"{'scores highest:' if others else 'scores'} {best.right.mean():.1%} of "
        f"{counted(len(wordings), 'text')}."
    )
    if others:
        # The highest was picked by its score, so every pair counts as a comparison.
        n_pairs = len(entrants) * len(others) // 2
        found = [p_value(best.right, other.right, wordings) for other in others]
        adjusted = holm(np.append(found, np.ones(n_pairs - len(found))))
        tied = [one.short for one, p in zip(others, adjusted, strict=False) if p > ALPHA]
        if len(tied) == len(others):
            lowest = others[-1].right.mean()
            yield f"These texts cannot tell it from any other: the lowest has {lowest:.1%}."
        elif tied:
            yield (
                f"It is ahead of {len(others) - len(tied)} of the other {len(others)}, but these "
                f"texts cannot tell it from {listed(tied, _MOST_NAMED)}."
            )
        else:
            yield "It is ahead of every other by more than the choice of texts would explain."
    for name, baseline in (
        ("A bag of words", best.bag_of_words),
        ("The majority class", best.majority),
    ):
        is_clear = p_value(best.right, baseline, wordings) * len(entrants) <= ALPHA
        side = "worse" if baseline.mean() < best.right.mean() else "better"
        verdict = side if is_clear else f"not clearly {side}"
        yield f"{name} has {baseline.mean():.1%}, which is {verdict}."
    if others and min(one.n_seeds for one in entrants) == 1:
        yield "This holds for these models: with other seeds, the order may differ."
