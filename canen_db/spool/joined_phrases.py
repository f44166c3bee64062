"""Learning a selection's phrases, and writing its text again with them joined.

The pairs of adjacent words are split by hash into partitions on disk, and only the lexicon and one
partition are held in memory.
"""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from canen_db.spool import reader
from canen_db.spool.reader import Ids, SpooledSelection, SpoolReader
from canen_db.store import disk
from canen_db.text import phrases
from canen_db.text.phrases import Integers, Pass

# How many pairs are sorted at once, at 8 bytes each.
PAIRS_PER_PARTITION = 2**23
# Batches of this many tokens stay in the processor's cache.
_TOKENS_PER_BATCH = 2**18

Poll = Callable[[], None]


def with_phrases(
    subset: SpooledSelection, thresholds: Sequence[float], folder: Path, poll: Poll = lambda: None
) -> tuple[SpooledSelection, pl.DataFrame]:
    """Make a pass for each threshold. Return the text, as a spool in a folder, and the phrases."""
    lexicon = pl.read_parquet(subset.spool / reader.LEXICON, glob=False)
    words = lexicon.sort("word_id")["word"]
    found = []
    for number, threshold in enumerate(thresholds, 1):
        (pass_folder := folder / f"pass-{number}").mkdir()
        text = _Text(subset, poll)
        rows = _learn(text, words, threshold, pass_folder).with_columns(
            pl.lit(number).alias("pass")
        )
        found.append(rows.select(*phrases.SCHEMA).cast(pl.Schema(phrases.SCHEMA)))
        joiner, words = Pass.of(rows, words)
        subset = _write(text, joiner, replace(subset, bitmap=pass_folder / subset.bitmap.name))
        del text
        shutil.rmtree(folder / f"pass-{number - 1}", ignore_errors=True)
    lexicon = words.to_frame("word").with_row_index("word_id", 1).cast({"word_id": pl.Int32})
    disk.write_parquet(lexicon, subset.spool / reader.LEXICON)
    return subset, pl.concat(found)


class _Text:
    """A selection that can be read any number of times, in its order on disk."""

    def __init__(self, subset: SpooledSelection, poll: Poll) -> None:
        self.tweets, self.poll = SpoolReader(subset), poll
        self.n_tokens = subset.n_tokens
        self._batches = self.tweets.in_disk_order(_TOKENS_PER_BATCH)

    def __iter__(self) -> Iterator[tuple[Integers, Ids]]:
        """Yield batches: the numbers of some tweets, and their word ids."""
        for rows in self._batches:
            self.poll()
            if len(rows):
                yield rows, self.tweets.ids[self.tweets.positions(rows)]


def _learn(text: _Text, words: pl.Series, threshold: float, folder: Path) -> pl.DataFrame:
    counts = np.zeros(len(words) + 1, dtype=np.int64)
    for _, ids in text:
        np.add.at(counts, np.abs(ids), 1)
    n_words = np.append(0, words.str.count_matches(phrases.JOINER, literal=True).to_numpy() + 1)
    can_join = phrases.could_join(counts, threshold) & (n_words < phrases.MAX_WORDS)
    found = []
    for keys, together in _count_pairs(text, can_join, folder):
        first, second = phrases.words_of(keys)
        score = phrases.scores(together, counts[first], counts[second], text.n_tokens)
        chosen = (score > threshold) & (n_words[first] + n_words[second] <= phrases.MAX_WORDS)
        found.append(
            pl.DataFrame(
                {
                    "first_word": words.gather(first[chosen] - 1),
                    "second_word": words.gather(second[chosen] - 1),
                    "count": together[chosen],
                    "score": score[chosen],
                }
            )
        )
    return pl.concat(found).sort("first_word", "second_word")


def _count_pairs(
    text: _Text, can_join: np.ndarray, folder: Path
) -> Iterator[tuple[Integers, Integers]]:
    """Yield each partition's keys and counts of the pairs more frequent than the discount."""
    paths = [folder / f"pairs-{n}.bin" for n in range(text.n_tokens // PAIRS_PER_PARTITION + 1)]
    buffered: list[Integers] = []

    def write_partitions() -> None:
        keys = np.concatenate([np.empty(0, np.int64), *buffered])
        buffered.clear()
        partitions = (np.add(*phrases.words_of(keys)) % len(paths)).astype(np.uint16)
        ends = np.cumsum(np.bincount(partitions, minlength=len(paths)))
        for path, partition in zip(
            paths,
            np.split(keys.take(np.argsort(partitions, kind="stable")), ends[:-1]),
            strict=True,
        ):
            with path.open("ab") as file:
                file.write(partition.data)

    for _, ids in text:
        buffered.append(phrases.pairs(ids, can_join, can_join)[1])
        # Wait for enough pairs to make it worth opening every file.
        if sum(map(len, buffered)) >= min(2**12 * len(paths), PAIRS_PER_PARTITION):
            write_partitions()
    write_partitions()
    for path in paths:
        text.poll()
        keys = np.fromfile(path, np.int64)
        path.unlink()
        keys.sort()
        later = keys[phrases.DISCOUNT :]
        repeated = later[later == keys[: len(later)]]
        frequent = repeated[np.diff(repeated, prepend=-1) != 0]
        yield frequent, np.searchsorted(keys, frequent, "right") - np.searchsorted(keys, frequent)


def _write(text: _Text, joiner: Pass, subset: SpooledSelection) -> SpooledSelection:
    """Write a spool of this text alone, with its phrases joined and its tweets in order."""
    starts, lengths = np.zeros(len(text.tweets), np.int64), np.zeros(len(text.tweets), np.int32)
    n_tokens = 0
    with (subset.spool / reader.IDS).open("wb") as file:
        for rows, ids in text:
            joined, ends = joiner.join(ids, np.cumsum(text.tweets.lengths[rows], dtype=np.int64))
            lengths[rows] = np.diff(ends, prepend=0)
            starts[rows] = n_tokens + ends - lengths[rows]
            file.write(joined.data)
            n_tokens += len(joined)
    reader.write_whole(subset.bitmap, starts, lengths)
    return replace(subset, n_tokens=n_tokens, spool_bytes=4 * n_tokens)
