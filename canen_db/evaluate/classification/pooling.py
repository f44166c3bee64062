"""A text's features: its pooled word vectors, or a bag of words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from canen_db.base.arrays import Matrix
from canen_db.text import phrases
from canen_db.text.tokenise import Tokens

POOLINGS = ("max", "min", "mean", "concat")


@dataclass(frozen=True)
class KnownWords:
    """For each text, the rows of the words that a model knows, and the number of unknown words."""

    rows: list[list[int]]
    n_missing: list[int]


def known_words(tokens: Tokens, index: Mapping[str, int], joined: pl.DataFrame) -> KnownWords:
    """Join the model's phrases, but look up the parts of any phrase that has no vector."""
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
    return KnownWords(
        [[row for row in text if row >= 0] for text in texts], [text.count(-1) for text in texts]
    )


def pooled(known: KnownWords, vectors: Matrix) -> dict[str, Matrix]:
    """Return a row for each text under each pooling. A text with no known word is all zeros."""
    concat = np.zeros((len(known.rows), 3, vectors.shape[1]), np.float32)
    for features, rows in zip(concat, known.rows, strict=True):
        if rows:
            words = vectors[rows]
            features[:] = words.max(axis=0), words.min(axis=0), words.mean(axis=0)
    return dict(
        zip(POOLINGS, [*concat.swapaxes(0, 1), concat.reshape(len(concat), -1)], strict=True)
    )


def bag_of_words(tokens: Tokens) -> csr_array:
    """Return a row for each text, with 1 for each word that it has."""
    # Columns are in alphabetical order, so results do not depend on how words were numbered.
    columns = np.append(0, tokens.words.rank("ordinal").to_numpy()).astype(np.int32)
    shape = (len(tokens.offsets) - 1, len(columns))
    ones, offsets = np.ones(len(tokens.ids)), tokens.offsets.astype(np.int32)
    bag = csr_array((ones, columns[np.abs(tokens.ids)], offsets), shape)
    bag.sum_duplicates()
    return bag.sign()
