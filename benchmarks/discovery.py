"""Discovery on the Congress tweets: what it finds, what it finds in nothing, and what it costs.

python -m benchmarks.discovery [planted] [null] [time] [authors]
"""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import CANEN, data_folder, describe_machine, usage_of
from benchmarks.senses import Bed, Planting
from canen_db import Corpus
from canen_db.evaluate.change import metrics
from canen_db.evaluate.change.distances import Space, between
from canen_db.models.vectors import Embedding

REGIONS = ["Midwest", "Northeast", "West"]
# The recipe was chosen on plantings with seeds from 100 up.
SEEDS = (0, 1, 2)
HOW = {"epochs": 5, "workers": 1}


def congress(regions: list[str] | None = None) -> pl.DataFrame:
    tweets = pl.read_parquet(data_folder() / "tweets" / "congress.parquet").drop_nulls("region")
    tweets = tweets.select("id", "user", "region", "text")
    return tweets.filter(pl.col("region").is_in(regions)) if regions else tweets


def loaded(tweets: pl.DataFrame, folder: str) -> Corpus:
    corpus = Corpus(Path(folder) / "tweets.duckdb", quiet=True)
    corpus.ingest(tweets)
    return corpus


def on_each_core(work: Callable[..., object], cases: Iterable[tuple[object, ...]]) -> list:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        with ProcessPoolExecutor(None, multiprocessing.get_context("spawn")) as pool:
            return list(pool.map(work, *zip(*cases, strict=True)))
    finally:
        del os.environ["OPENBLAS_NUM_THREADS"]


def papers_metrics(corpus: Corpus, focus: str, words: list[str]) -> dict[str, np.ndarray]:
    """Return avg, diff, ratio and the frequency ratio, from a model of each region's own."""
    models, forms = {}, dict(zip(words, words, strict=True))
    for model in corpus.train(engine="fast", **HOW):
        wv = model.wv
        models[model.region] = Embedding(wv.index_to_key, wv.expandos["count"], wv.vectors)
    distances = {}
    for pair in combinations(models, 2):
        by_word, _ = between(*(Space(models[name]) for name in pair), forms)
        distances[pair] = np.array([by_word[word].distance for word in words])
    logs = {name: np.log([*model.frequencies(forms).values()]) for name, model in models.items()}
    ratio = logs.pop(focus) - np.mean(list(logs.values()), axis=0)
    return {"frequency ratio": ratio} | metrics.focus_metrics(distances, focus)


def judged(words: list[str], values: np.ndarray, planting: Planting) -> dict[str, float]:
    order = [words[place] for place in np.argsort(-values, kind="stable")]
    tested = [word for word in order if word in {*planting.planted, *planting.untouched}]
    right = [(n < len(tested) // 2) == (word in planting.planted) for n, word in enumerate(tested)]
    return {
        "top_40": len({*order[:40]} & {*planting.planted}) / 40,
        "decoys": len({*order[:100]} & {*planting.decoys}),
        "accuracy": np.mean(right),
    }


def one_planting(focus: str, masking: bool, seed: int) -> pl.DataFrame:
    planting = Bed(congress(REGIONS)).plant(focus, seed, masking)
    with tempfile.TemporaryDirectory() as folder:
        corpus = loaded(planting.tweets, folder)
        found = corpus.discover(focus, **HOW)
        words = found["word"].to_list()
        rankings = papers_metrics(corpus, focus, words)
    rankings |= {
        name: found[name].to_numpy() for name in ("vector_score", "context_score", "score")
    }
    reached = found.filter(pl.col("word").is_in(planting.planted), pl.col("q_value") <= 0.05)
    about = {"focus": focus, "masking": masking, "seed": seed, "n_words": len(words)}
    return pl.DataFrame(
        about | {"ranking": name, "reach_q": len(reached) / 40} | judged(words, values, planting)
        for name, values in rankings.items()
    )


def planted() -> None:
    designs = [("Northeast", True), ("West", True), ("Midwest", True), ("Northeast", False)]
    rows = pl.concat(on_each_core(one_planting, [(*one, n) for one in designs for n in SEEDS]))
    means = pl.exclude("seed").mean()
    print(rows.group_by("focus", "masking", "ranking", maintain_order=True).agg(means))
    print(rows.filter(ranking="score"), flush=True)


def one_null_run(seed: int) -> int:
    tweets = congress(REGIONS)
    authors = tweets.select("user", "region").unique("user").sort("user")
    shuffled = authors.with_columns(pl.col("region").shuffle(seed))
    with tempfile.TemporaryDirectory() as folder:
        corpus = loaded(tweets.drop("region").join(shuffled, on="user"), folder)
        return (corpus.discover("Northeast", seed=seed, **HOW)["q_value"] <= 0.05).sum()


def null() -> None:
    found = on_each_core(one_null_run, [(seed,) for seed in range(20)])
    print(f"With authors' regions shuffled, words at q <= 0.05 in each run: {found}", flush=True)


def command(corpus: Corpus, verb: str, *options: str, cores: tuple[int, ...] = ()):
    with corpus.path.with_suffix(".txt").open("w") as output:
        return usage_of([*CANEN, verb, corpus.path, *options], output, cores)


def time() -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus = loaded(congress(), folder)
        corpus.train("sample(0.01)", engine="fast", workers=1, epochs=1)  # Tokenises and compiles.
        pooled = command(corpus, "train", "--region=all", "--engine=fast", "--epochs=5").seconds
        print(f"Training one pooled model: {pooled:.0f} s")
        for name, options, cores in (
            ("A discovery", ["--focus=Northeast"], ()),
            ("Another focus", ["--focus=West"], ()),
            ("A discovery on one core", ["--focus=Northeast", "--seed=1"], (0,)),
        ):
            seconds = command(corpus, "discover", "--epochs=5", *options, cores=cores).seconds
            print(f"{name}: {seconds:.0f} s, {seconds / pooled:.2f} times that", flush=True)


def authors() -> None:
    """The same tweets, dealt out to ever more authors."""
    tweets = congress()
    for n_authors in (1_960, 196_000):
        each = n_authors // tweets["region"].n_unique()
        user = pl.format("{}{}", "region", pl.int_range(pl.len()).over("region") % each)
        with tempfile.TemporaryDirectory() as folder:
            corpus = loaded(tweets.with_columns(user=user), folder)
            corpus.stream()  # Tokenises.
            usage = command(corpus, "discover", "--focus=Northeast", "--epochs=1")
            n_words = corpus.sql("select count(*) from discoveries").item()
        print(
            f"{n_authors:,} authors, {n_words:,} words: {usage.seconds:.0f} s, "
            f"{usage.peak_bytes / 1e6:,.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    describe_machine()
    pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, float_precision=3)
    parts = {part.__name__: part for part in (planted, null, time, authors)}
    for name in sys.argv[1:] or parts:
        parts[name]()
