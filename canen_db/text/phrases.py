"""Finding and joining phrases as word2vec does (Mikolov et al. 2013), on arrays of word ids.

Each pass joins the adjacent words a and b if their score exceeds that pass's threshold:

    score(a, b) = (count(a b) - DISCOUNT) / (count(a) * count(b)) * n_tokens

As in `Tokens`, a negative id starts a sentence. No pair spans two sentences.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from canen_db.text.tokenise import Tokens

DISCOUNT = 5
MAX_WORDS = 4
JOINER = "_"

# One row per pair that a pass joins. `count` is the pair's count before that pass.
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


def scores(pair_counts: Integers, first: Integers, second: Integers, n_tokens: int) -> np.ndarray:
    return np.asarray((pair_counts - DISCOUNT) / first / second * n_tokens)


def could_join(counts: Integers, threshold: float) -> NDArray[np.bool_]:
    """Return which words could be in a pair whose score exceeds the threshold.

    Since count(a b) <= min(count(a), count(b)), score(a, b) < n_tokens / max(count(a), count(b)).
    """
    return np.asarray((counts > DISCOUNT) & (counts * threshold <= counts.sum()))


def pairs(ids: Ids, firsts: NDArray[np.bool_], seconds: NDArray[np.bool_]) -> tuple[Integers, ...]:
    """Return the position and key of each adjacent pair (a, b) with firsts[a] and seconds[b]."""
    words = np.abs(ids)
    positions = np.flatnonzero(firsts.take(words[:-1]) & seconds.take(words[1:]) & (ids[1:] > 0))
    return positions, keys_of(words.take(positions), words.take(positions + 1))


def keys_of(firsts: NDArray[np.integer], seconds: NDArray[np.integer]) -> Integers:
    """Pack each pair of 32-bit word ids into one 64-bit key. `words_of` unpacks them."""
    return firsts.astype(np.int64) << 32 | seconds


def words_of(keys: Integers) -> tuple[Integers, Integers]:
    return keys >> 32, keys & 2**32 - 1


@dataclass(frozen=True)
class Pass:
    """The sorted keys of the pairs that one pass joins, and the word id of each pair's phrase."""

    keys: Integers
    phrase_ids: Ids
    is_first: NDArray[np.bool_]
    is_second: NDArray[np.bool_]

    @classmethod
    def of(cls, rows: pl.DataFrame, words: pl.Series) -> tuple["Pass", pl.Series]:
        """Build a pass from rows in SCHEMA. Also return `words` with the new phrases appended.

        Id n stands for words[n - 1]. If a phrase is already in `words`, it gets that word's id.
        """
        rows = rows.filter(pl.all_horizontal(pl.col("^.*_word$").is_in(words.implode())))
        phrases = rows.select(PHRASE).to_series()
        new = phrases.filter(~phrases.is_in(words.implode())).unique(maintain_order=True)
        words = pl.concat([words, new])
        names = pl.concat([rows["first_word"], rows["second_word"], phrases])
        ids = names.replace_strict(words, np.arange(1, len(words) + 1), return_dtype=pl.Int32)
        firsts, seconds, phrase_ids = np.split(ids.to_numpy().astype(np.int32), 3)
        keys = keys_of(firsts, seconds)
        order = np.argsort(keys)
        is_first, is_second = np.zeros((2, len(words) + 1), dtype=bool)
        is_first[firsts] = is_second[seconds] = True
        return cls(keys[order], phrase_ids[order], is_first, is_second), words

    def join(self, ids: Ids, ends: Integers) -> tuple[Ids, Integers]:
        """Join pairs from left to right. Return the new ids, and the texts' new end offsets."""
        positions, keys = pairs(ids, self.is_first, self.is_second)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        is_phrase = self.keys.take(rows) == keys
        positions, rows = positions[is_phrase], rows[is_phrase]
        # In a run of overlapping pairs, join the first, the third, the fifth and so on.
        starts_run = np.diff(positions, prepend=-2) > 1
        is_joined = (positions - np.maximum.accumulate(np.where(starts_run, positions, 0))) % 2 == 0
        positions, rows = positions[is_joined], rows[is_joined]
        joined = ids.copy()
        joined[positions] = self.phrase_ids[rows] * np.sign(ids[positions])
        return np.delete(joined, positions + 1), ends - np.searchsorted(positions + 1, ends)


def apply(tokens: Tokens, phrases: pl.DataFrame) -> Tokens:
    """Join a model's phrases in new texts, exactly as they were joined in its training text."""
    words, ids, offsets = tokens.words, tokens.ids, tokens.offsets
    for rows in phrases.sort("pass", maintain_order=True).partition_by("pass"):
        phrase_pass, words = Pass.of(rows, words)
        ids, offsets = phrase_pass.join(ids, offsets)
    return Tokens(words, ids, offsets)
