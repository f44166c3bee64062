"""From a text's tokens to its features."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from canen_db.text import phrases
from canen_db.text.tokenise import Tokens

POOLINGS = ("max", "min", "mean", "concat")

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Known:
    """For each text, the rows of the words that a model knows, and how many it does not."""

    rows: list[list[int]]
    n_missing: list[int]


def known_words(tokens: Tokens, index: Mapping[str, int], joined: pl.DataFrame) -> Known:
    """A phrase that was too rare to get a vector stands for its parts again."""
    parts = {
        phrase: pair
        for phrase, *pair in joined.select(phrases.PHRASE.alias("phrase"), "^.*_word$").rows()
    }

    def rows_of(word: str) -> list[int]:
        if word in index or word not in parts:
            return [index.get(word, -1)]
        return [row for part in parts[word] for row in rows_of(part)]

    texts = [
        [row for sentence in text for word in sentence for row in rows_of(word)]
        for text in phrases.apply(tokens, joined).sentences()
    ]
    return Known(
        [[row for row in text if row >= 0] for text in texts], [one.count(-1) for one in texts]
    )


def pooled(known: Known, vectors: Matrix) -> dict[str, Matrix]:
    """Return a row for each text under each pooling. A text with no known word is all zeros."""
    every = np.zeros((len(known.rows), 3, vectors.shape[1]), np.float32)
    for features, rows in zip(every, known.rows, strict=True):
        if rows:
            own = vectors[rows]
            features[:] = own.max(axis=0), own.min(axis=0), own.mean(axis=0)
    return dict(zip(POOLINGS, [*every.swapaxes(0, 1), every.reshape(len(every), -1)], strict=True))


def bag_of_words(tokens: Tokens) -> csr_array:
    """Return a row for each text, with 1 for each word that it has."""
    # Columns go in the order of the words, so that the sums do not depend on how they were found.
    places = np.append(0, tokens.words.rank("ordinal").to_numpy()).astype(np.int32)
    shape = (len(tokens.offsets) - 1, len(places))
    ones, offsets = np.ones(len(tokens.ids)), tokens.offsets.astype(np.int32)
    bag = csr_array((ones, places[np.abs(tokens.ids)], offsets), shape)
    bag.sum_duplicates()
    return bag.sign()
