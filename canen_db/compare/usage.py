"""Who uses each word, and the cap that keeps one author from deciding a word's vector.

Both work through a few authors at a time, so that memory never holds a count for every word and
every author.
"""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Codes
from canen_db.compare.grouped_text import GroupedText
from canen_db.spool import reader
from canen_db.spool.reader import Ids, SpooledSelection
from canen_db.spool.streamer import Streamer

Counts = NDArray[np.int64]

# An author may supply this share of a word's uses in a group, or this many.
LARGEST_SHARE, ALWAYS_ALLOWED = 0.05, 3
# Among a few authors that would leave little text, so each may supply this many even shares.
_EVEN_SHARES = 2

_TOKENS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Usage:
    # These three have a row for each group and a column for each word.
    uses: Counts
    n_authors: Counts
    # The uses of the author who has most.
    most_uses: Counts
    # How many times likelier two uses of a word are to be one author's than any two tokens are.
    concentration: NDArray[np.float64]


@dataclass(frozen=True)
class _Chunk:
    """All that some authors wrote in one group."""

    group: int
    tweets: NDArray[np.intp]
    ids: Ids
    # The places among `ids` of the vocabulary's words, in order of author, word and place.
    places: NDArray[np.intp]
    # For each run of one author's uses of one word in that order: the word, and how many.
    words: Counts
    uses: Counts


def count(gathered: GroupedText, text: Streamer, advance: Callable[[int], None]) -> Usage:
    uses, n_authors, most_uses = np.zeros((3, len(gathered.names), len(text.words)), np.int64)
    n_pairs = np.zeros(len(text.words))
    for chunk in _chunks(gathered, text):
        np.add.at(uses[chunk.group], chunk.words, chunk.uses)
        np.add.at(n_authors[chunk.group], chunk.words, 1)
        np.maximum.at(most_uses[chunk.group], chunk.words, chunk.uses)
        np.add.at(n_pairs, chunk.words, chunk.uses * (chunk.uses - 1.0))
        advance(len(chunk.ids))
    cells = gathered.authors.astype(np.int64) * len(gathered.names) + gathered.groups
    shares = np.bincount(cells, text.tweets.lengths) / max(gathered.subset.n_tokens, 1)
    usual = text.counts * np.maximum(text.counts - 1.0, 1) * np.sum(shares**2)
    return Usage(uses, n_authors, most_uses, np.maximum(n_pairs / usual, 1))


def capped(
    gathered: GroupedText,
    text: Streamer,
    usage: Usage,
    folder: Path,
    advance: Callable[[int], None],
) -> tuple[SpooledSelection, Codes]:
    """Write a spool without the uses past the cap. Return it and the group of each of its tweets.

    An author's first uses stay, which is a random choice, as tweets are in order of their digests.
    """
    shares = [
        max(
            LARGEST_SHARE,
            _EVEN_SHARES / max(len(np.unique(gathered.authors[gathered.groups == g])), 1),
        )
        for g in range(len(gathered.names))
    ]
    caps = np.maximum(np.array(shares)[:, None] * usage.uses, ALWAYS_ALLOWED).astype(np.int64)
    folder.mkdir()
    shutil.copy(gathered.subset.spool / reader.LEXICON, folder)
    lengths, groups = [], []
    with (folder / reader.IDS).open("wb") as file:
        for chunk in _chunks(gathered, text):
            nth_use = np.arange(len(chunk.places)) - np.repeat(
                np.cumsum(chunk.uses) - chunk.uses, chunk.uses
            )
            kept = np.zeros(len(chunk.ids), dtype=bool)
            kept[chunk.places] = nth_use < np.repeat(caps[chunk.group, chunk.words], chunk.uses)
            # A sentence that loses its first word starts at the next.
            starts_sentence = np.diff(np.cumsum(chunk.ids < 0)[kept], prepend=0) > 0
            ids = np.abs(chunk.ids[kept])
            file.write(np.where(starts_sentence, -ids, ids).data)
            ends = np.cumsum(kept)[np.cumsum(text.tweets.lengths[chunk.tweets]) - 1]
            left = np.diff(ends, prepend=0).astype(np.int32)
            lengths.append(left[left > 0])
            groups.append(np.full(len(lengths[-1]), chunk.group, np.int32))
            advance(len(chunk.ids))
    return _whole_of(folder, np.concatenate(lengths), gathered.subset), np.concatenate(groups)


def _whole_of(folder: Path, lengths: Codes, source: SpooledSelection) -> SpooledSelection:
    bitmap = folder / source.bitmap.name
    reader.write_whole(bitmap, np.cumsum(lengths, dtype=np.int64) - lengths, lengths)
    return replace(source, bitmap=bitmap, n_tweets=len(lengths), n_tokens=int(lengths.sum()))


def _chunks(gathered: GroupedText, text: Streamer) -> Iterator[_Chunk]:
    for group in range(len(gathered.names)):
        tweets = np.flatnonzero(gathered.groups == group)
        tweets = tweets[np.argsort(gathered.authors[tweets], kind="stable")]
        lengths = text.tweets.lengths[tweets]
        firsts = np.flatnonzero(np.diff(gathered.authors[tweets], prepend=-1))
        n_before = (np.cumsum(lengths, dtype=np.int64) - lengths)[firsts]
        cuts = firsts[np.flatnonzero(np.diff(n_before // _TOKENS_AT_ONCE)) + 1]
        for some in np.split(tweets, cuts) if len(tweets) else []:
            yield _chunk(group, some, gathered.authors[some], text)


def _chunk(group: int, tweets: NDArray[np.intp], authors: Codes, text: Streamer) -> _Chunk:
    (ids,) = text.tweets.gather(tweets, len(tweets))
    words, n_words = text.ranks[np.abs(ids)], len(text.words)
    places = np.flatnonzero(words >= 0)
    by_author = np.cumsum(np.diff(authors, prepend=authors[0]) > 0)
    cells = np.repeat(by_author, text.tweets.lengths[tweets])[places] * n_words + words[places]
    # One sort of whole numbers is many times quicker than a stable argsort.
    cells, places = np.divmod(np.sort(cells * len(ids) + places), len(ids))
    firsts = np.flatnonzero(np.diff(cells, prepend=-1))
    return _Chunk(
        group, tweets, ids, places, cells[firsts] % n_words, np.diff(firsts, append=len(cells))
    )
