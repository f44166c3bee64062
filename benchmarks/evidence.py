"""Verdicts on real tweets: where the truth is known, and for the paper's 13 basic filters.

    python -m benchmarks.evidence [FOLDER]

Each corpus has words planted in one region, to give a synthetic test set for semantic change. The
databases are left in FOLDER, if one is named.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import data_folder, describe_machine
from benchmarks.study import FOCI, HOW, SIMILARITY, load
from canen_db import Corpus

BASIC = [
    *("first_5_years", "last_5_years"),
    *("length_q25", "length_q50", "length_q75", "length_mean", "length_min", "length_max"),
    *("users_under_100", "users_100_to_1000", "users_over_1000", "cap_100", "cap_1000"),
]
N_RANDOM = 20
_SHOWN = "task, filter, effect, low, high, verdict, detectable, n_items, regions, reason"


def judge(corpus: Corpus, filters: Sequence[str], focus: str | None) -> None:
    started = time.perf_counter()
    corpus.train(filters, seeds=3, controls=True, **HOW)
    trained = time.perf_counter()
    evaluation = corpus.evaluate(focus)
    training, evaluating = trained - started, time.perf_counter() - trained
    n_models = corpus.sql("select count(*) from internal.embeddings").item()
    print(
        f"\n{corpus.path.stem}: {n_models} models in {training:.0f} s, evaluated in "
        f"{evaluating:.1f} s, which is {evaluating / training:.1%}"
    )
    print(corpus.sql(f"select {_SHOWN} from filter_effects where region is null"))
    print(evaluation.summary, flush=True)


def random_subsets(corpus: Corpus) -> list[str]:
    """Add filters that keep 5% to 40% of the tweets at random, and the same ones for every seed."""
    shares = {f"random_{n:02}": share for n, share in enumerate(np.geomspace(0.05, 0.4, N_RANDOM))}
    for name, share in shares.items():
        corpus.add_filter(name, f"draw('{name}', 0, tweet_id) < {share:.3f}")
    return list(shares)


def half_scrambled(folder: Path) -> Corpus:
    """Load the Congress tweets, half of them with each word replaced by any word of any tweet."""
    corpus = Corpus(folder / "scrambled.duckdb", quiet=True)
    for testset, file in SIMILARITY.items():
        corpus.add_testset(testset, data_folder() / "testsets" / file, kind="similarity")
    tweets = pl.read_parquet(data_folder() / "tweets" / "congress.parquet").with_row_index()
    is_intact = pl.Series(np.random.default_rng(0).random(len(tweets)) < 0.5)
    scrambled = (
        tweets.remove(is_intact)
        .select("index", word=pl.col("text").str.split(" "))
        .explode("word")
        .with_columns(pl.col("word").shuffle(seed=0))
        .group_by("index")
        .agg(noise=pl.col("word").str.join(" "))
    )
    mixed = tweets.join(scrambled, on="index", how="left").with_columns(
        text=pl.coalesce("noise", "text"), is_intact=pl.col("noise").is_null()
    )
    corpus.ingest(mixed.drop("index", "noise"))
    corpus.add_filter("intact", "cast(extra ->> 'is_intact' as boolean)")
    corpus.add_filter("scrambled", "not cast(extra ->> 'is_intact' as boolean)")
    return corpus


def count_false_findings(corpus: Corpus) -> None:
    print(
        corpus.sql(
            "select task, region is null as overall, count(verdict) as n_judged, "
            "count_if(low > 0 or high < 0) as excluding_zero, "
            "count_if(verdict != 'no evidence') as verdicts from filter_effects group by all "
            "order by all"
        )
    )


def main(folder: Path) -> None:
    describe_machine()
    pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=250, fmt_str_lengths=80, float_precision=3)
    for name, focus in FOCI.items():
        corpus = load(name, folder)
        null = Corpus(shutil.copy(corpus.path, folder / f"{name}_random.duckdb"), quiet=True)
        judge(corpus, ["all_tweets", *BASIC], focus)
        judge(null, random_subsets(null), focus)
        count_false_findings(null)
    judge(half_scrambled(folder), ["intact", "scrambled"], None)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
