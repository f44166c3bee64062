"""Generates tweets and test sets whose right answers are known.

The words of each topic are arranged on a ring, and a sentence draws its words from around one
point of one ring. The true similarity of two words is therefore their closeness on the ring.

A new sense is planted by swapping two words of different topics in some of the focus region's
sentences. Neither word's frequency changes, so only its contexts reveal the change.

Tweets written before 4 a.m. consist of random words, so that some filters really help or hurt.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

REGIONS = ("Harbour", "Prairie", "Upland")
FOCUS = REGIONS[0]

_AUTHORS_PER_REGION = 300
_N_PLANTED = 30
_SHARE_SWAPPED = 0.6
_END_OF_NIGHT = 4
_FILLERS = ["the", "a", "and", "of", "with", "my", "this", "is", "was", "so", "for", "that"]
_ENDINGS = [*[""] * 4, " :)", " 🎉", " #synthetic", " @synthetic_friend", " https://example.org/a"]

_LINES = (Path(__file__).parent / "topics.txt").read_text(encoding="utf-8").splitlines()
_TOPICS = np.array([line.split()[1:] for line in _LINES])
_N_TOPICS, _RING_SIZE = _TOPICS.shape
_WORDS = _TOPICS.ravel()


@dataclass(frozen=True)
class Synthetic:
    tweets: pl.DataFrame
    similarity: pl.DataFrame
    change: pl.DataFrame


def generate(seed: int = 0, plant: bool = True, tweets_per_region: int = 20_000) -> Synthetic:
    """With `plant=False`, no words are swapped, and everything else is unchanged."""
    random = np.random.default_rng(seed)
    tested = _tested_words(random)
    planted, stable = tested[:_N_PLANTED], tested[_N_PLANTED:]
    identity, swapped = np.arange(len(_WORDS)), np.arange(len(_WORDS))
    if plant:
        swapped[planted[0::2]], swapped[planted[1::2]] = planted[1::2], planted[0::2]
    regions = [
        _region(random, region, tweets_per_region, swapped if region == FOCUS else identity)
        for region in REGIONS
    ]
    change = pl.DataFrame(
        {"word": _WORDS[tested], "class": [1] * len(planted) + [0] * len(stable)}
    ).sort("word")
    return Synthetic(pl.concat(regions), _similarity(random, set(planted)), change)


def _tested_words(random: Generator) -> NDArray[np.int64]:
    """Draw distinct words. Consecutive words, which swap if planted, have different topics."""
    rings = [topic * _RING_SIZE + random.permutation(_RING_SIZE) for topic in range(_N_TOPICS)]
    return np.column_stack(rings).ravel()[: 2 * _N_PLANTED]


def _region(
    random: Generator, region: str, n_tweets: int, swapped: NDArray[np.int64]
) -> pl.DataFrame:
    activity = 1 / np.arange(1, _AUTHORS_PER_REGION + 1)
    authors = random.choice(_AUTHORS_PER_REGION, n_tweets, p=activity / activity.sum())
    favourites = random.integers(_N_TOPICS, size=_AUTHORS_PER_REGION)
    topics = np.where(
        random.random(n_tweets) < 0.3,
        favourites[authors],
        random.integers(_N_TOPICS, size=n_tweets),
    )
    first, last = (
        int(np.datetime64(datetime(year, 1, 1), "s").astype(int)) for year in (2012, 2022)
    )
    # As on Twitter, later years have more tweets.
    seconds = first + (np.sqrt(random.random(n_tweets)) * (last - first)).astype(np.int64)
    # By day, one word in seven is off the topic.
    noise_rates = np.where(seconds // 3600 % 24 < _END_OF_NIGHT, 1, 1 / 7)
    texts = [_text(random, topics[i], noise_rates[i], swapped) for i in range(n_tweets)]
    return pl.DataFrame(
        {
            "tweet_id": [f"synthetic-{region}-{i}" for i in range(n_tweets)],
            "user_id": [f"synthetic-{region}-{author:03}" for author in authors],
            "region": region,
            "created_at": pl.from_epoch(pl.Series(seconds)),
            "lang": "en",
            "text": texts,
        }
    )


def _text(random: Generator, topic: int, noise_rate: float, swapped: NDArray[np.int64]) -> str:
    sentences = []
    for _ in range(1 + (random.random() < 0.4)):
        n_words = random.integers(3, 9)
        places = np.rint(random.integers(_RING_SIZE) + random.normal(0, 2.5, n_words)).astype(int)
        words = topic * _RING_SIZE + places % _RING_SIZE
        words = np.where(random.random(n_words) < _SHARE_SWAPPED, swapped[words], words)
        words = np.where(
            random.random(n_words) < noise_rate, random.integers(len(_WORDS), size=n_words), words
        )
        fillers = random.integers(2 * len(_FILLERS), size=n_words)
        parts = [
            f"{_FILLERS[filler]} {word}" if filler < len(_FILLERS) else word
            for filler, word in zip(fillers, _WORDS[words], strict=True)
        ]
        sentences.append(" ".join(parts).capitalize() + ".!?"[random.integers(3)])
    return " ".join(sentences) + _ENDINGS[random.integers(len(_ENDINGS))]


def _similarity(random: Generator, planted: set[int]) -> pl.DataFrame:
    """Rate 300 pairs within a topic from 10 (neighbours) to 1 (opposite), and 60 others 0."""
    a, b = np.triu_indices(len(_WORDS), k=1)
    distances = np.minimum(b - a, _RING_SIZE - (b - a))
    ratings = np.where(a // _RING_SIZE == b // _RING_SIZE, _RING_SIZE // 2 + 1 - distances, 0)
    usable = ~np.isin(a, list(planted)) & ~np.isin(b, list(planted))
    related = random.choice(np.flatnonzero(usable & (ratings > 0)), 300, replace=False)
    unrelated = random.choice(np.flatnonzero(usable & (ratings == 0)), 60, replace=False)
    rows = np.concatenate([related, unrelated])
    return pl.DataFrame(
        {"word1": _WORDS[a[rows]], "word2": _WORDS[b[rows]], "score": ratings[rows]}
    )
