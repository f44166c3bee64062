"""Synthetic tweets with the shape of CanEn, as Milovanović (2023) describes it, and no meaning."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from canen_db.text import word_lists

# Authors and tweets: the paper's Table 1, which sums to 196,160 and 78.8M.
REGIONS = {
    "East": (72_305, 23_469_526),
    "Centre": (64_163, 28_442_928),
    "West": (59_692, 26_924_158),
}
# Each year's weight. Table 4 has the first and last five.
YEARS = dict(
    zip(
        range(2006, 2020),
        [6e-5, 0.007, 0.08, 0.9, 1.6, 3.6, 6.2, 7.6, 7.8, 8.1, 8.7, 10, 13.8, 8.8],
        strict=True,
    )
)

_TWEETS_PER_FILE = 1_000_000
_N_WORDS = 2_000_000
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
# What a word may have before and after it, and how often. Links are never repeated.
_DRESS = {("", ""): 0.87, ("", "."): 0.04, ("", ","): 0.025, ("", "!"): 0.01, ("#", ""): 0.015}
_MENTIONS, _STOP_WORDS, _CAPITALS, _LINKS = 0.04, 0.36, 0.12, 0.2


def write(folder: Path, scale: float) -> None:
    """Write a folder of Parquet files for each region, with this share of CanEn's size."""
    rng = np.random.default_rng(0)
    forms, n_written = _Forms(), 0
    for number, (region, (n_authors, n_tweets)) in enumerate(REGIONS.items()):
        (folder / region).mkdir(parents=True)
        n_authors, n_tweets = round(n_authors * scale), round(n_tweets * scale)
        # Twitter gave at most 3,200 tweets of a timeline, which is 8 times the mean.
        weights = np.minimum(rng.lognormal(0, 1.6, n_authors), 22)
        sizes = 1 + rng.multinomial(n_tweets - n_authors, weights / weights.sum())
        authors = rng.permutation(np.repeat(np.arange(n_authors, dtype=np.int32), sizes))
        wordiness = rng.gamma(14, 13 / 14, n_authors)
        for first in range(0, n_tweets, _TWEETS_PER_FILE):
            some = authors[first : first + _TWEETS_PER_FILE]
            lengths = 1 + rng.poisson(rng.gamma(4, wordiness[some] / 4))
            numbers = n_written + np.arange(len(some))
            ids = 10**18 + numbers * 10**9 + rng.integers(10**9, size=len(some))
            table = {
                "id": pa.array(ids).cast(pa.string()),
                "user": pa.array(some * 7_919 + 10**9 + number).cast(pa.string()),
                "region": pa.repeat(region, len(some)),
                "created_at": _times(rng, len(some)),
                "text": forms.texts(rng, lengths),
            }
            pq.write_table(pa.table(table), folder / region / f"{first:09}.parquet")
            n_written += len(some)


def _times(rng: np.random.Generator, n: int) -> np.ndarray:
    weights = np.array(list(YEARS.values()))
    years = rng.choice(list(YEARS), n, p=weights / weights.sum())
    starts = (years - 1970).astype("datetime64[Y]").astype("datetime64[s]")
    return starts + rng.integers(365 * 86_400, size=n)


def _zipf(rng: np.random.Generator, n: int, shift: float, n_ranks: int) -> np.ndarray:
    """Draw ranks with chances that fall as (rank + shift) to the power of -1.5."""
    least = (shift / (n_ranks + shift)) ** 0.5
    ranks = shift * (rng.uniform(least, 1, n) ** -2 - 1)
    return np.minimum(ranks.astype(np.int32), n_ranks - 1)


class _Forms:
    """Every word, in every spelling that a text may give it."""

    def __init__(self) -> None:
        self._stop_words = sorted(filter(str.isalpha, word_lists.stop_words()), key=len)
        words = pa.array(self._stop_words + [_spell(rank) for rank in range(_N_WORDS)])
        self._n_words = len(words)
        dresses = [*_DRESS, ("@", "")]
        self._forms = pa.concat_arrays(
            pc.binary_join_element_wise(before, cased, after, "")
            for cased in (words, pc.ascii_capitalize(words))
            for before, after in dresses
        )

    def texts(self, rng: np.random.Generator, lengths: np.ndarray) -> pa.Array:
        n, n_stop = lengths.sum(), len(self._stop_words)
        words = n_stop + _zipf(rng, n, 80, _N_WORDS)
        is_stop = rng.random(n) < _STOP_WORDS / (1 - _MENTIONS)
        words[is_stop] = _zipf(rng, is_stop.sum(), 10, n_stop)
        shares = np.round(1000 * np.array([*_DRESS.values(), _MENTIONS])).astype(int)
        dresses = np.repeat(np.arange(len(shares)), shares)[rng.integers(shares.sum(), size=n)]
        is_mention = dresses == len(_DRESS)
        words[is_mention] = n_stop + _zipf(rng, is_mention.sum(), 30_000, _N_WORDS)
        dresses += len(shares) * (rng.random(n) < _CAPITALS)
        chunks = self._forms.take(dresses * self._n_words + words)
        texts = pc.binary_join(pa.ListArray.from_arrays(np.cumsum([0, *lengths]), chunks), " ")
        paths = pa.array(rng.integers(10**10, size=len(lengths))).cast(pa.string())
        linked = pc.binary_join_element_wise(texts, paths, " https://t.co/")
        return pc.if_else(rng.random(len(lengths)) < _LINKS, linked, texts)


def _spell(rank: int) -> str:
    """Return a made-up word. Rarer ones are longer."""
    rank, word = rank + len(_SYLLABLES), "x"
    while rank:
        rank, digit = divmod(rank, len(_SYLLABLES))
        word = _SYLLABLES[digit] + word
    return word
