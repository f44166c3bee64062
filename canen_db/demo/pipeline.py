"""The demo: what a user would do with real tweets, done with synthetic ones."""

from pathlib import Path
from typing import Any

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.corpus import Corpus
from canen_db.demo.synthetic import FOCUS, Synthetic, generate
from canen_db.present.evaluation import Evaluation
from canen_db.store import disk

FILTERS = ("all_tweets", "length_q75", "cap_100", "daytime & last_5_years", "night")

PARAMS: dict[str, Any] = {"vector_size": 32, "epochs": 5, "engine": "fast"}

QUERIES = (
    "FROM similarity_by_filter",
    "SELECT filter, task, effect, verdict FROM filter_effects WHERE region IS NULL",
    "SELECT word, score, q_value FROM discoveries LIMIT 5",
    "FROM neighbours(1, 'guitar', k := 5)",
    "SELECT region, count(*) FROM filters.cap_100 GROUP BY ALL",
    "SELECT user_id, created_at, text FROM tweets LIMIT 5",
)

_TWEETS = "synthetic_tweets.parquet"


def run(folder: Path) -> tuple[Corpus, Evaluation, pl.DataFrame]:
    corpus = load(folder, generate())
    corpus.add_filter("daytime", "hour(created_at) BETWEEN 12 AND 23")
    corpus.add_filter("night", "hour(created_at) < 6")
    corpus.train(FILTERS, seeds=3, controls=True, **PARAMS)
    return corpus, corpus.evaluate(focus=FOCUS), corpus.discover(FOCUS, **PARAMS)


def load(folder: Path, synthetic: Synthetic) -> Corpus:
    """Write the synthetic files to a folder, and load them into a database there."""
    disk.check_writable(next(one for one in [folder, *folder.absolute().parents] if one.exists()))
    folder.mkdir(parents=True, exist_ok=True)
    corpus = Corpus(folder / "demo.duckdb")
    sources = corpus.sql("select path from sources")["path"]
    if any(Path(path).name != _TWEETS for path in sources):
        raise CanenError(f"{corpus.path} holds other tweets than the demo's. Name another folder.")
    synthetic.tweets.write_parquet(folder / _TWEETS)
    corpus.ingest(folder / _TWEETS)
    # Ratings of real English say nothing about this corpus.
    for name in corpus.sql("select name from testsets where origin like 'gensim%'")["name"]:
        corpus.drop_testset(name)
    for kind, items in (("similarity", synthetic.similarity), ("change", synthetic.change)):
        path = folder / f"synthetic_{kind}.tsv"
        content = items.write_csv(separator="\t", include_header=False).encode()
        if path.exists() and path.read_bytes() != content:
            raise CanenError(f"{path} is not as the demo writes it. Name another folder.")
        path.write_bytes(content)
        corpus.add_testset(path.stem, path, kind=kind, synthetic=True, replace=True)
    return corpus


def planted_words(corpus: Corpus) -> list[str]:
    planted = "select word from testset_items where testset = 'synthetic_change' and gold = 1"
    return corpus.sql(planted)["word"].to_list()
