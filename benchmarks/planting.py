"""A synthetic test set for semantic change, made by planting differences in real tweets."""

import random
from collections.abc import Collection

import polars as pl

from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import tokenise

N_PLANTED = 40
# The uses that a word must have in every region, and in the focus at most.
_MIN_USES, _MAX_USES = 30, 3000


def plant(
    tweets: pl.DataFrame, focus: str, spare: Collection[str], seed: int = 0
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the tweets with words planted, and a table of as many changed words as stable ones.

    In half of the focus region's tweets, each planted word trades places with another of nearly the
    same frequency, so that frequency gives nothing away. Two words like them are left alone.
    """
    rng = random.Random(seed)
    words = _candidates(tweets, focus, spare)
    # Fours of neighbours in frequency, from all over its range.
    step = len(words) // (N_PLANTED // 2)
    fours = [rng.sample(words[n * step : n * step + 4], 4) for n in range(N_PLANTED // 2)]
    trades = {one: other for a, b, *_ in fours for one, other in ((a, b), (b, a))}
    is_chosen = pl.Series([rng.random() < 0.5 for _ in range(len(tweets))])
    traded = pl.col("text").str.split(" ").list.eval(pl.element().replace(trades)).list.join(" ")
    text = pl.when(is_chosen & pl.col("region").eq_missing(focus)).then(traded).otherwise("text")
    classes = [(word, int(word in trades)) for four in fours for word in four]
    return tweets.with_columns(text=text), pl.DataFrame(classes, ["word", "class"], orient="row")


def _candidates(tweets: pl.DataFrame, focus: str, spare: Collection[str]) -> list[str]:
    """Return, by frequency in the focus, common words that the profile leaves as they are."""
    uses = (
        tweets.lazy()
        .drop_nulls("region")
        .select("region", word=pl.col("text").str.split(" "))
        .explode("word")
        .filter(pl.col("word").str.contains("^[a-z]{4,}$"))
        .group_by("region", "word")
        .len()
        .filter(pl.col("len") >= _MIN_USES)
        .filter(pl.len().over("word") == tweets["region"].drop_nulls().n_unique())
        .filter(pl.col("region") == focus, pl.col("len") <= _MAX_USES)
        .sort("len", "word")
        .collect(engine="streaming")
    )
    forms = tokenise(uses["word"], get_profile("canen")).sentences()
    pairs = zip(uses["word"], forms, strict=True)
    return [word for word, form in pairs if form == [[word]] and word not in spare]
