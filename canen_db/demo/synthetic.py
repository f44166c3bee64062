"""Generating tweets and test sets whose right answers are known.

The words of a topic stand on a ring, and a sentence draws its words from around one point of one
ring. So the true similarity of two words is how near they stand.

A sense is planted by making two words of different topics trade places in part of the focus
region's sentences. Neither word's frequency changes, so only meaning can give it away.

Tweets from the small hours are words at random, so that some filters truly help or hurt.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

REGIONS = ("Harbour", "Prairie", "Upland")
FOCUS = REGIONS[0]

_AUTHORS_A_REGION = 300
_N_PLANTED = 30
_SHARE_TRADED = 0.6
_SMALL_HOURS = 4
_FILLERS = ["the", "a", "and", "of", "with", "my", "this", "is", "was", "so", "for", "that"]
_ENDINGS = [
    "",
    "",
    "",
    "",
    " :)",
    " 🎉",
    " #synthetic",
    " @synthetic_friend",
    " https://example.org/a",
]

_LINES = (Path(__file__).parent / "topics.txt").read_text(encoding="utf-8").splitlines()
_TOPICS = np.array([line.split()[1:] for line in _LINES])
_N_TOPICS, _RING = _TOPICS.shape
_WORDS = _TOPICS.ravel()


@dataclass(frozen=True)
class Synthetic:
    tweets: pl.DataFrame
    similarity: pl.DataFrame
    change: pl.DataFrame


def generate(seed: int = 0, plant: bool = True, tweets_a_region: int = 20_000) -> Synthetic:
    """Without `plant`, the test sets and all else are the same, but no word trades places."""
    random = np.random.default_rng(seed)
    # Consecutive tested words are in different topics, and the planted ones trade in twos.
    tested = np.array([(i % _N_TOPICS) * _RING + place for i, place in enumerate(_places(random))])
    planted, stable = tested[:_N_PLANTED], tested[_N_PLANTED:]
    traded = np.arange(len(_WORDS))
    if plant:
        traded[planted[0::2]], traded[planted[1::2]] = planted[1::2], planted[0::2]
    regions = [
        _region(
            random, region, tweets_a_region, traded if region == FOCUS else np.arange(len(_WORDS))
        )
        for region in REGIONS
    ]
    change = pl.DataFrame(
        {"word": _WORDS[tested], "class": [1] * len(planted) + [0] * len(stable)}
    ).sort("word")
    return Synthetic(pl.concat(regions), _similarity(random, set(planted)), change)


def _places(random: np.random.Generator) -> list[int]:
    """Return a place on the ring for each tested word, none twice in a topic."""
    orders = [random.permutation(_RING) for _ in range(_N_TOPICS)]
    return [int(orders[i % _N_TOPICS][i // _N_TOPICS]) for i in range(2 * _N_PLANTED)]


def _region(
    random: np.random.Generator, region: str, n_tweets: int, traded: NDArray[np.int64]
) -> pl.DataFrame:
    activity = 1 / np.arange(1, _AUTHORS_A_REGION + 1)
    authors = random.choice(_AUTHORS_A_REGION, n_tweets, p=activity / activity.sum())
    favourites = random.integers(_N_TOPICS, size=_AUTHORS_A_REGION)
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
    strays = np.where(seconds // 3600 % 24 < _SMALL_HOURS, 1, 1 / 7)
    return pl.DataFrame(
        {
            "tweet_id": [f"synthetic-{region}-{i}" for i in range(n_tweets)],
            "user_id": [f"synthetic-{region}-{author:03}" for author in authors],
            "region": region,
            "created_at": pl.from_epoch(pl.Series(seconds)),
            "lang": "en",
            "text": [_text(random, *one, traded) for one in zip(topics, strays, strict=True)],
        }
    )


def _text(random: np.random.Generator, topic: int, stray: float, traded: NDArray[np.int64]) -> str:
    sentences = []
    for _ in range(1 + (random.random() < 0.4)):
        n_words = random.integers(3, 9)
        places = np.rint(random.integers(_RING) + random.normal(0, 2.5, n_words)).astype(int)
        words = topic * _RING + places % _RING
        words = np.where(random.random(n_words) < _SHARE_TRADED, traded[words], words)
        words = np.where(
            random.random(n_words) < stray, random.integers(len(_WORDS), size=n_words), words
        )
        fillers = random.integers(2 * len(_FILLERS), size=n_words)
        parts = [
            f"{_FILLERS[filler]} {word}" if filler < len(_FILLERS) else word
            for filler, word in zip(fillers, _WORDS[words], strict=True)
        ]
        sentences.append(" ".join(parts).capitalize() + ".!?"[random.integers(3)])
    return " ".join(sentences) + _ENDINGS[random.integers(len(_ENDINGS))]


def _similarity(random: np.random.Generator, planted: set[int]) -> pl.DataFrame:
    """Rate 300 pairs within a topic from 10 (neighbours) to 1 (opposite), and 60 others 0."""
    a, b = np.triu_indices(len(_WORDS), k=1)
    apart = np.minimum(b - a, _RING - (b - a))
    ratings = np.where(a // _RING == b // _RING, _RING // 2 + 1 - apart, 0)
    usable = ~np.isin(a, list(planted)) & ~np.isin(b, list(planted))
    related = random.choice(np.flatnonzero(usable & (ratings > 0)), 300, replace=False)
    unrelated = random.choice(np.flatnonzero(usable & (ratings == 0)), 60, replace=False)
    rows = np.concatenate([related, unrelated])
    return pl.DataFrame(
        {"word1": _WORDS[a[rows]], "word2": _WORDS[b[rows]], "score": ratings[rows]}
    )
