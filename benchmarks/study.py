"""The whole filter study on real tweets: its plan, its run, a second run, and one with new tweets.

    python -m benchmarks.study [FOLDER]

Each corpus has words planted in one region, to give a synthetic test set for semantic change. The
databases and each command's output are left in FOLDER, if one is named. Linux only.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks import planting
from benchmarks.measure import CANEN, Usage, data_folder, describe_machine, usage_of
from canen_db import Corpus

FOCI = {"congress": "Northeast", "trolls": "RightTroll"}
SIMILARITY = {
    "men": "EN-MEN-TR-3k.txt",
    "wordsim353_sim": "EN-WS-353-SIM.txt",
    "wordsim353_rel": "EN-WS-353-REL.txt",
}
HOW = {"engine": "fast", "epochs": 5}


def load(name: str, folder: Path) -> Corpus:
    corpus = Corpus(folder / f"{name}.duckdb", quiet=True)
    for testset, file in SIMILARITY.items():
        corpus.add_testset(testset, data_folder() / "testsets" / file, kind="similarity")
    rated = corpus.sql("select lower(unnest([word, other_word])) from testset_items").to_series()
    tweets = pl.read_parquet(data_folder() / "tweets" / f"{name}.parquet")
    if "is_retweet" in tweets.columns:
        tweets = tweets.remove("is_retweet")
    tweets, words = planting.plant(tweets, FOCI[name], set(rated))
    corpus.ingest(tweets)
    words.write_csv(folder / "planted.csv")
    corpus.add_testset("planted", folder / "planted.csv", kind="change", synthetic=True)
    return corpus


def run(corpus: Corpus, step: str) -> tuple[Usage, int]:
    """Return what the command used, and how many models it trained."""
    count = "select count(distinct content) from models"
    before = corpus.sql(count).item()
    options = [f"--{key}={value}" for key, value in HOW.items()]
    command = [*CANEN, "run", corpus.path, "thesis", f"--focus={FOCI[corpus.path.stem]}", *options]
    with corpus.path.with_suffix(f".{step}.txt").open("w") as output:
        usage = usage_of(command, output)
    return usage, corpus.sql(count).item() - before


def selections(corpus: Corpus) -> dict[tuple[str, str], tuple[int, int]]:
    """Return what tells each selection's tweets in each region from any others, by plain SQL."""
    summary = "region, count(*), sum(hash(tweet_id))"
    return {
        (filter, region): tuple(rest)
        for filter in corpus.sql("select distinct filter from study_models")["filter"]
        for region, *rest in corpus.select(filter).aggregate(summary).fetchall()
    }


def add_tweets(corpus: Corpus) -> None:
    """Give the focus region's busiest user a hundred more short tweets, and check what retrains."""
    focus = FOCI[corpus.path.stem]
    ids = "select filter, region, profile, model_id from study_models where status = 'trained'"
    old_ids, old = set(corpus.sql(ids).rows()), selections(corpus)
    corpus.ingest(
        corpus.sql(
            "select 'new-' || range as id, user_id, region, created_at, 'Hello again!' as text "
            "from range(100), (select mode(user_id) as user_id, max(created_at) as created_at, "
            "region from tweets where region = ? group by all)",
            [focus],
        )
    )
    changed = {key for key, tweets in selections(corpus).items() if old.get(key) != tweets}
    corpus.close()
    usage, n_trained = run(corpus, "third")
    now = corpus.sql(ids).rows()
    renewed = {row[:2] for row in now if row not in old_ids}
    assert renewed == changed & {row[:2] for row in now}, renewed ^ changed
    print(
        f"  With new tweets in {focus}: {usage.seconds:.0f} s. {n_trained} trained, for the "
        f"{len(renewed)} selections that changed, in {sorted({region for _, region in renewed})}"
    )


def main(folder: Path) -> None:
    describe_machine()
    for name in FOCI:
        corpus = load(name, folder)
        # On a copy, so that the run has to tokenise too.
        copy = Corpus(shutil.copy(corpus.path, folder / "copy.duckdb"), quiet=True)
        plan = copy.run("thesis", plan=True, **HOW)
        size = copy.path.stat().st_size
        copy.path.unlink()
        usage, n_trained = run(corpus, "first")
        statuses = corpus.sql("select status, count(*) from study_models group by 1 order by 1")
        in_training = corpus.sql("select sum(seconds) from internal.embeddings").item()
        print(
            f"{name}: {statuses.rows()}, {n_trained} distinct\n"
            f"  Planned: {plan.seconds:.0f} s, {plan.jobs['seconds'].sum():.0f} core-s of "
            f"training, {plan.memory / 1e6:.0f} MB in workers, {plan.model_disk / 1e6:.0f} MB more "
            f"on disk\n  First run: {usage.seconds:.0f} s, {in_training:.0f} core-s of training, "
            f"{usage.peak_bytes / 1e6:.0f} MB in all, "
            f"{(corpus.path.stat().st_size - size) / 1e6:.0f} MB more on disk, "
            f"cores {usage.cpu_seconds / usage.seconds / len(os.sched_getaffinity(0)):.1%} busy"
        )
        usage, n_trained = run(corpus, "second")
        print(f"  Second run: {usage.seconds:.1f} s, {n_trained} trained", flush=True)
        shutil.copy(corpus.path, folder / f"{name}.first.duckdb")
        add_tweets(corpus)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
