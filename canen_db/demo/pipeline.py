"""The demo: the steps that a user would take with real tweets, run on synthetic tweets."""

from pathlib import Path
from typing import Any

from canen_db.base.console import Console
from canen_db.base.errors import CanenError
from canen_db.corpus import Corpus
from canen_db.demo.synthetic import FOCUS, Synthetic, generate
from canen_db.present.demo import DemoResults
from canen_db.store import disk

FILTERS = ("all_tweets", "length_q75", "cap_100", "daytime & last_5_years", "night")

PARAMS: dict[str, Any] = {"vector_size": 32, "epochs": 5, "engine": "fast"}

_TWEETS = "synthetic_tweets.parquet"


def run(folder: Path) -> DemoResults:
    with Console().bar("Training and scoring models of synthetic tweets"):
        synthetic = generate()
        corpus = load(folder, synthetic)
        corpus.add_filter("daytime", "hour(created_at) BETWEEN 12 AND 23")
        corpus.add_filter("night", "hour(created_at) < 6")
        corpus.train(FILTERS, seeds=3, controls=True, **PARAMS)
        evaluation = corpus.evaluate(focus=FOCUS)
        words = corpus.discover(FOCUS, **PARAMS)
        report = corpus.report(folder / "report.html")
    planted = synthetic.change.filter(synthetic.change["class"] == 1)["word"].to_list()
    return DemoResults(folder / corpus.path.name, report, evaluation, words, planted)


def load(folder: Path, synthetic: Synthetic) -> Corpus:
    """Write the synthetic files to a folder, and load them into a database there."""
    disk.check_writable(next(filter(Path.exists, [folder, *folder.absolute().parents])))
    folder.mkdir(parents=True, exist_ok=True)
    corpus = Corpus(folder / "demo.duckdb", quiet=True)
    sources = corpus.sql("select path from sources")["path"]
    if any(Path(path).name != _TWEETS for path in sources):
        raise CanenError(f"{corpus.path} holds other tweets than the demo's. Name another folder.")
    synthetic.tweets.write_parquet(folder / _TWEETS)
    corpus.ingest(folder / _TWEETS)
    # The built-in test sets rate real English, so they do not apply to this corpus.
    for name in corpus.sql("select name from testsets where origin like 'gensim%'")["name"]:
        corpus.drop_testset(name)
    for kind, items in (("similarity", synthetic.similarity), ("change", synthetic.change)):
        path = folder / f"synthetic_{kind}.tsv"
        data = items.write_csv(separator="\t", include_header=False).encode()
        if path.exists() and path.read_bytes() != data:
            raise CanenError(f"{path} was not written by the demo. Name another folder.")
        path.write_bytes(data)
        corpus.add_testset(path.stem, path, kind=kind, synthetic=True, replace=True)
    return corpus
