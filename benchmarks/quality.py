"""The engines' word-similarity scores, on a small selection and on a whole region.

    python -m benchmarks.quality [DB]

Each engine trains on the Northeast's Congress tweets with three seeds, at 5 and at 30 epochs. A
seed gives both the same tweets, so they are scored on the same pairs. gensim's share takes half an
hour; given a DB, its models are kept there, and a second run reuses them.
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

import polars as pl

from benchmarks.measure import data_folder, describe_machine
from canen_db import Corpus

FILTERS = ["cap(250)", "all_tweets"]
# Parameters under which the fast engine takes several steps for one window.
SPLIT = {"epochs": 10, "window": 15, "negative": 12}
TESTSETS = {
    "men": "EN-MEN-TR-3k.txt",
    "wordsim353_sim": "EN-WS-353-SIM.txt",
    "wordsim353_rel": "EN-WS-353-REL.txt",
}


def scores(path: Path, engine: str) -> pl.DataFrame:
    corpus = Corpus(path, quiet=True)
    corpus.ingest(data_folder() / "tweets" / "congress.parquet")
    for name, file in TESTSETS.items():
        corpus.add_testset(name, data_folder() / "testsets" / file, kind="similarity")
    for epochs, seed in product([5, 30], range(3)):
        corpus.train(FILTERS, region="Northeast", engine=engine, epochs=epochs, seed=seed)
    for seed in range(3):
        corpus.train(FILTERS[0], region="Northeast", engine=engine, seed=seed, **SPLIT)
    corpus.evaluate()
    return corpus.sql("from similarity_by_model where engine = ?", [engine])


def main(kept: Path, fresh: Path) -> None:
    describe_machine()
    gensim = scores(kept, "gensim").rename({"spearman": "gensim"})
    fast = scores(fresh, "fast").rename({"spearman": "fast"})
    pairs = gensim.join(fast, on=["filter", "settings", "seed", "testsets"])
    gap = pl.col("fast") - pl.col("gensim")
    settings = (
        pairs.group_by("filter", "settings", "testsets")
        .agg(
            pl.len().alias("seeds"),
            pl.col("gensim", "fast").mean(),
            gap.mean().alias("gap"),
            gap.min().alias("least"),
            gap.max().alias("most"),
        )
        .sort("filter", "settings")
    )
    with pl.Config(float_precision=3, fmt_str_lengths=60, tbl_cols=-1, tbl_width_chars=160):
        print(settings)
    gaps = settings.filter(~pl.col("settings").str.contains("window"))["gap"]
    print(f"At 5 and 30 epochs: {gaps.mean():+.4f} on average, and {gaps.min():+.4f} at worst")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(scratch, "gensim.duckdb")
        main(kept, Path(scratch, "fast.duckdb"))
