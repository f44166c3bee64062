"""Phrases, as word2vec finds them (Mikolov et al. 2013), on arrays of word ids.

The ids are as stored: the first of each sentence is negated, so no pair spans two sentences.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from canen_db.text.tokenise import Tokens

DISCOUNT = 5
MOST_WORDS = 4
JOINER = "_"

# A row for each pair that a pass joins. `count` is of the pair, before that pass.
SCHEMA = {
    "pass": pl.Int32,
    "first_word": pl.String,
    "second_word": pl.String,
    "count": pl.Int64,
    "score": pl.Float64,
}
PHRASE = pl.concat_str("first_word", "second_word", separator=JOINER)

Ids = NDArray[np.int32]
Integers = NDArray[np.int64]


def scores(together: Integers, first: Integers, second: Integers, n_tokens: int) -> np.ndarray:
    return np.asarray((together - DISCOUNT) / first / second * n_tokens)


def could_join(counts: Integers, threshold: float) -> NDArray[np.bool_]:
    """Return which words could be in a pair that scores over the threshold.

    A pair is no commoner than either word, so it scores under n_tokens / count for both of them.
    """
    return np.asarray((counts > DISCOUNT) & (counts * threshold <= counts.sum()))


def pairs(ids: Ids, firsts: NDArray[np.bool_], seconds: NDArray[np.bool_]) -> tuple[Integers, ...]:
    """Return where each pair of such a first and such a second word begins, and its key."""
    words = np.abs(ids)
    places = np.flatnonzero(firsts.take(words[:-1]) & seconds.take(words[1:]) & (ids[1:] > 0))
    return places, keys_of(words.take(places), words.take(places + 1))


def keys_of(firsts: NDArray[np.integer], seconds: NDArray[np.integer]) -> Integers:
    return firsts.astype(np.int64) << 32 | seconds


def words_of(keys: Integers) -> tuple[Integers, Integers]:
    return keys >> 32, keys & 2**32 - 1


@dataclass(frozen=True)
class Pass:
    """The pairs that one pass joins, in the order of their keys, and the id that each becomes."""

    keys: Integers
    phrase_ids: Ids
    is_first: NDArray[np.bool_]
    is_second: NDArray[np.bool_]

    @classmethod
    def of(cls, rows: pl.DataFrame, words: pl.Series) -> tuple["Pass", pl.Series]:
        """Return the pass of some rows of phrases, and the words with any new phrases after them.

        Id n is words[n - 1]. A phrase is one word with whatever is spelled like it.
        """
        rows = rows.filter(pl.all_horizontal(pl.col("^.*_word$").is_in(words.implode())))
        spelled = rows.select(PHRASE).to_series()
        new = spelled.filter(~spelled.is_in(words.implode())).unique(maintain_order=True)
        words = pl.concat([words, new])
        every = pl.concat([rows["first_word"], rows["second_word"], spelled])
        ids = every.replace_strict(words, np.arange(1, len(words) + 1), return_dtype=pl.Int32)
        firsts, seconds, phrase_ids = np.split(ids.to_numpy().astype(np.int32), 3)
        keys = keys_of(firsts, seconds)
        order = np.argsort(keys)
        is_first, is_second = np.zeros((2, len(words) + 1), dtype=bool)
        is_first[firsts] = is_second[seconds] = True
        return cls(keys[order], phrase_ids[order], is_first, is_second), words

    def join(self, ids: Ids, ends: Integers) -> tuple[Ids, Integers]:
        """Join pairs from left to right. Return the ids, and where the texts that end so now do."""
        places, keys = pairs(ids, self.is_first, self.is_second)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        is_phrase = self.keys.take(rows) == keys
        places, rows = places[is_phrase], rows[is_phrase]
        # In a run of pairs that overlap, the first is joined, and then every other one.
        starts_run = np.diff(places, prepend=-2) > 1
        is_free = (places - np.maximum.accumulate(np.where(starts_run, places, 0))) % 2 == 0
        places, rows = places[is_free], rows[is_free]
        joined = ids.copy()
        joined[places] = self.phrase_ids[rows] * np.sign(ids[places])
        return np.delete(joined, places + 1), ends - np.searchsorted(places + 1, ends)


def apply(tokens: Tokens, phrases: pl.DataFrame) -> Tokens:
    """Join a model's phrases in other texts, as they were joined in its own."""
    words, ids, offsets = tokens.words, tokens.ids, tokens.offsets
    for rows in phrases.sort("pass", maintain_order=True).partition_by("pass"):
        one, words = Pass.of(rows, words)
        ids, offsets = one.join(ids, offsets)
    return Tokens(words, ids, offsets)
