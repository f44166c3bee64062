"""A pass of phrases against gensim's Phrases with the same scorer, and its memory on more text.

    python -m benchmarks.phrases

Each learns the phrases of the Congress tweets and joins them in the whole text. gensim is given
lists of words in memory, and canen-db the spool.
"""

import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl
import psutil

from benchmarks.measure import congress, cost, in_own_process
from canen_db.jobs import planning, preparing
from canen_db.jobs.options import TrainOptions
from canen_db.spool import joined_phrases, reader
from canen_db.spool.reader import SpooledSelection
from canen_db.spool.streamer import Streamer
from tests.oracles.phrases import one_pass

THRESHOLD = 200
N_ROUNDS = 3
SIZES = (25_000_000, 250_000_000)
N_WORDS, WORDS_PER_TEXT = 1_000_000, 25


def compare(subset: SpooledSelection, folder: Path) -> None:
    sentences, found, ratios = list(Streamer(subset, 0)), {}, []
    for _ in range(N_ROUNDS):
        own = Path(tempfile.mkdtemp(dir=folder))
        ours = cost(
            lambda own=own: found.update(ours=joined_phrases.with_phrases(subset, [THRESHOLD], own))
        )
        theirs = cost(lambda: found.update(theirs=one_pass(sentences, THRESHOLD)))
        ratios.append(theirs.cpu / ours.cpu)
        print(
            f"gensim {theirs.cpu:.1f} CPU seconds, canen-db {ours.cpu:.2f} ({ours.wall:.2f} wall)"
        )
    print(
        f"{subset.n_tokens:,} tokens: {median(ratios):.1f} times as fast, in {np.round(ratios, 1)}"
    )
    (joined, rows), (expected, scores) = found["ours"], found["theirs"]
    is_same = list(Streamer(joined, 0)) == expected
    print(f"{len(rows):,} phrases against {len(scores):,}. Every sentence the same: {is_same}")


def made_up(folder: Path, n_tokens: int, like: SpooledSelection) -> SpooledSelection:
    """Write a spool of words drawn from Zipf's law, so that most of its pairs differ."""
    rng, n_texts = np.random.default_rng(0), n_tokens // WORDS_PER_TEXT
    with (folder / reader.IDS).open("wb") as file:
        for _ in range(n_tokens // 5_000_000):
            ids = (N_WORDS ** rng.random(5_000_000)).astype(np.int32)
            ids[::WORDS_PER_TEXT] *= -1
            file.write(ids.data)
    np.arange(0, n_tokens, WORDS_PER_TEXT).tofile(folder / reader.STARTS)
    np.full(n_texts, WORDS_PER_TEXT, np.int32).tofile(folder / reader.LENGTHS)
    np.packbits(np.ones(n_texts, bool)).tofile(folder / "all.bin")
    words = pl.DataFrame({"word_id": np.arange(1, N_WORDS + 1, dtype=np.int32)})
    words.with_columns(word=pl.format("w{}", "word_id")).write_parquet(folder / reader.LEXICON)
    return replace(like, bitmap=folder / "all.bin", n_tweets=n_texts, n_tokens=n_tokens)


def seconds_and_own_memory(subset: SpooledSelection) -> tuple[float, int]:
    """The spool is mapped, and the system takes its pages back at need. So they are not counted."""
    work = threading.Thread(
        target=joined_phrases.with_phrases, args=(subset, [THRESHOLD], subset.spool)
    )
    started, peak = time.perf_counter(), 0
    work.start()
    while work.is_alive():
        used = psutil.Process().memory_info()
        peak = max(peak, used.rss - used.shared)
        time.sleep(0.005)
    return time.perf_counter() - started, peak


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        db = congress(folder := Path(name))._db
        options = TrainOptions(regions=["all"], profile="li2017")
        requests = planning.for_filters(db, ["all_tweets"], options)
        subset = preparing.prepare(db, requests, folder)[0].subset
        compare(subset, folder)
        for n_tokens in SIZES:
            with tempfile.TemporaryDirectory() as own:
                text = made_up(Path(own), n_tokens, subset)
                (seconds, peak), _ = in_own_process(seconds_and_own_memory, text)
                print(f"{n_tokens:,} made-up tokens: {seconds:.1f} s, {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
