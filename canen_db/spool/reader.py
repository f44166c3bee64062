"""A region's tokens on disk, written once, and the selections that are made from them.

A spool is a folder:

    ids.bin          every tweet's word ids, end to end, as int32; a sentence's first is negated
    starts.bin       where each tweet of the roster begins in ids.bin, as int64
    lengths.bin      how many ids each has, as int32
    lexicon.parquet  the word of each id
    subset-*.bin     a bit for each tweet, set where a selection keeps it

If general text is needed, its paragraphs follow the tweets, and are read like them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

IDS, STARTS, LENGTHS, LEXICON = "ids.bin", "starts.bin", "lengths.bin", "lexicon.parquet"

Ids = NDArray[np.int32]

_TWEETS_A_PIECE = 200_000
BYTES_A_PIECE = 16 * 2**20


@dataclass(frozen=True)
class SpooledSelection:
    """The tweets of a spool that one selection keeps."""

    bitmap: Path
    # A digest of the tweets, equal for equal selections.
    digest: str
    n_users: int
    n_tweets: int
    n_tokens: int
    # The size of the whole spool's ids.bin.
    spool_bytes: int
    n_documents: int = 0

    @property
    def spool(self) -> Path:
        return self.bitmap.parent


class SpoolReader:
    """The tweets of a subset that have any token, numbered in the roster's order."""

    def __init__(self, subset: SpooledSelection) -> None:
        lengths = _mapped(subset.spool / LENGTHS, np.int32)
        kept = np.unpackbits(_mapped(subset.bitmap, np.uint8), count=len(lengths)).view(bool)
        kept &= lengths > 0
        self.lengths = lengths[kept]
        self.starts = _mapped(subset.spool / STARTS, np.int64)[kept]
        self.ids = _mapped(subset.spool / IDS, np.int32)

    def __len__(self) -> int:
        return len(self.lengths)

    def gather(self, order: NDArray[np.integer], tweets_a_batch: int) -> Iterator[Ids]:
        """Yield the ids of the tweets with these numbers, end to end."""
        for first in range(0, len(order), tweets_a_batch):
            rows = order[first : first + tweets_a_batch]
            lengths = self.lengths[rows]
            ends = np.cumsum(lengths)
            shifts = np.repeat(self.starts[rows] - (ends - lengths), lengths)
            yield self.ids[shifts + np.arange(ends[-1])]


def excerpt(subset: SpooledSelection) -> Iterator[tuple[str, bytes]]:
    """Yield, as pieces to append to named files, a spool that has this subset and nothing else."""
    tweets = SpoolReader(subset)
    yield IDS, b""
    for ids in tweets.gather(np.arange(len(tweets)), _TWEETS_A_PIECE):
        yield IDS, ids.tobytes()
    others = {
        LENGTHS: tweets.lengths,
        STARTS: np.cumsum(tweets.lengths, dtype=np.int64) - tweets.lengths,
        subset.bitmap.name: np.packbits(np.ones(len(tweets), dtype=bool)),
        LEXICON: _mapped(subset.spool / LEXICON, np.uint8),
    }
    for name, values in others.items():
        for first in range(0, max(values.nbytes, 1), BYTES_A_PIECE):
            yield name, values.view(np.uint8)[first : first + BYTES_A_PIECE].tobytes()


def write_whole(bitmap: Path, starts: NDArray[np.int64], lengths: NDArray[np.int32]) -> None:
    """Finish a spool whose ids are written, with one subset that keeps all of it."""
    (bitmap.parent / STARTS).write_bytes(starts.data)
    (bitmap.parent / LENGTHS).write_bytes(lengths.data)
    bitmap.write_bytes(np.packbits(np.ones(len(lengths), dtype=bool)).data)


def _mapped(path: Path, kind: type[np.integer]) -> np.ndarray:
    # An empty file cannot be mapped.
    return np.asarray(np.memmap(path, kind, "r")) if path.stat().st_size else np.empty(0, kind)
