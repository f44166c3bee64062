"""The `canen` profile on the Congress tweets, against NLTK called tweet by tweet.

    python -m benchmarks.tokenise

Each round times the NLTK loop on a fresh sample, scaled to the corpus, then canen-db on the whole
corpus. Ratios are taken within a round, and the median round is reported.
"""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks.measure import Cost, congress, cost, data_folder
from canen_db.base.console import Console
from canen_db.store.database import Database
from canen_db.text import tokens
from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import tokenise
from tests.oracles import nltk_pipeline

ROUNDS = 9
SAMPLE = 20_000
CANEN = get_profile("canen")


def tokenise_all(texts: pl.Series) -> None:
    for start in range(0, len(texts), tokens.TWEETS_PER_BATCH):
        tokenise(texts.slice(start, tokens.TWEETS_PER_BATCH), CANEN)


def main(folder: Path) -> None:
    nltk_pipeline.use_data(data_folder() / "nltk_data", folder / "nltk_data")
    pipeline = nltk_pipeline.Pipeline()
    corpus = congress(folder)
    texts = corpus.sql("select text from tweets")["text"]
    # Neither side is timed while it loads its word lists.
    pipeline.sentences(texts[0])
    tokenise(texts.head(100), CANEN)

    rounds: list[dict[str, Cost]] = []
    for seed in range(ROUNDS):
        sample = texts.sample(SAMPLE, seed=seed).to_list()
        loop = cost(partial(list, map(pipeline.sentences, sample)))
        scale = len(texts) / SAMPLE
        copy = Database(Path(shutil.copy(corpus.path, folder / "copy.duckdb")), Console(quiet=True))
        rounds.append(
            {
                "NLTK, tweet by tweet": Cost(loop.wall * scale, loop.cpu * scale),
                "canen-db": cost(partial(tokenise_all, texts)),
                "canen-db, read and stored": cost(partial(tokens.update, copy, CANEN)),
            }
        )

    print(f"{len(texts):,} tweets; medians of {ROUNDS} rounds, with the range of the CPU ratio")
    print(f"{'':26}{'wall s':>8}{'CPU s':>8}{'wall ratio':>12}{'CPU ratio':>11}")
    for name in rounds[0]:
        pairs = [(one["NLTK, tweet by tweet"], one[name]) for one in rounds]
        by_cpu = [loop.cpu / own.cpu for loop, own in pairs]
        print(
            f"{name:26}{median(own.wall for _, own in pairs):8.1f}"
            f"{median(own.cpu for _, own in pairs):8.1f}"
            f"{median(loop.wall / own.wall for loop, own in pairs):12.0f}"
            f"{median(by_cpu):11.0f}  ({min(by_cpu):.0f} to {max(by_cpu):.0f})"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
