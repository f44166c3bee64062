"""The fast engine against the core's arithmetic peak, and with a vocabulary far past the caches.

    python -m benchmarks.kernel

The peak is that of a loop of nothing but fused multiply-adds in registers. The engine is credited
with six operations a dimension for each pair of a word and a target: a multiply-add for the dot
product and one for each change. Padding, the sigmoid and the drawing count for nothing.

The large vocabulary is the Northeast's sentences, with their words replaced by draws from Zipf's
law over 300,000 words, each of which is used. gensim is timed over one epoch and the fast engine,
to be long enough, over three. All on one core, in medians of rounds. Linux only.
"""

import os
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import numba
import numpy as np
import polars as pl

from benchmarks.measure import congress, cost
from canen_db import Corpus
from canen_db.engines.fast import simd
from canen_db.engines.fast.simd import load, store
from canen_db.engines.fast.steps import NEGATIVES, Planner
from canen_db.engines.params import Params
from canen_db.engines.registry import ENGINES
from canen_db.jobs import planning, preparing
from canen_db.jobs.options import TrainOptions
from canen_db.spool.streamer import Streamer

ROUNDS = 3
SIZES = [(100, 5), (300, 8)]
LARGE = 300_000


@numba.njit
def multiply_add(m, times):
    # Twelve independent sums keep every unit busy.
    x, y = load(m, 12, 0), load(m, 13, 0)
    a, b, c, d = load(m, 0, 0), load(m, 1, 0), load(m, 2, 0), load(m, 3, 0)
    e, f, g, h = load(m, 4, 0), load(m, 5, 0), load(m, 6, 0), load(m, 7, 0)
    i, j, k, n = load(m, 8, 0), load(m, 9, 0), load(m, 10, 0), load(m, 11, 0)
    for _ in range(times):
        a, b, c, d, e, f = a * x + y, b * x + y, c * x + y, d * x + y, e * x + y, f * x + y
        g, h, i, j, k, n = g * x + y, h * x + y, i * x + y, j * x + y, k * x + y, n * x + y
    store(m, 0, 0, a + b + c + d + e + f + g + h + i + j + k + n)


def peak_operations_a_second() -> float:
    matrix, times = simd.zeros(14, simd.LANES), 10**8
    multiply_add(matrix, 1)
    return 12 * 2 * simd.LANES * times / cost(lambda: multiply_add(matrix, times)).wall


def operations_a_word(streamer: Streamer, params: Params) -> float:
    planner, n_pairs = Planner(streamer.counts, params), 0
    for number, batch in enumerate(streamer.batches(0)):
        kept = planner.subsample(*batch, np.uint64(2 * number))
        for steps in planner.steps(*kept, params.alpha, np.uint64(2 * number + 1)):
            n_pairs += int(steps["n_neighbours"].sum()) * (1 + NEGATIVES)
    return 6 * params.vector_size * n_pairs / streamer.n_tokens


def words_a_second(engine: str, streamer: Streamer, params: Params) -> float:
    """Time from the first report of progress to the last, which leaves out the setting up."""
    reports: list[tuple[float, int]] = []
    ENGINES[engine].load()(
        streamer, params, 0, 1, lambda n_words: reports.append((time.perf_counter(), n_words))
    )
    # gensim reports a batch on queueing it, but its queue holds under a batch.
    return sum(n_words for _, n_words in reports[1:]) / (reports[-1][0] - reports[0][0])


def northeast(corpus: Corpus, folder: Path) -> Streamer:
    """Return the streamer that `train` would use, which leaves out the rare words."""
    requests = planning.for_filters(corpus._db, ["all_tweets"], TrainOptions(regions=["Northeast"]))
    return Streamer(preparing.prepare(corpus._db, requests, folder)[0].subset, 0, Params.min_count)


def with_large_vocabulary(streamer: Streamer, folder: Path) -> Streamer:
    rng, weights = np.random.default_rng(0), 1 / np.arange(1, LARGE + 1)
    lengths = [len(sentence) for sentence in streamer]
    drawn = rng.choice(LARGE, sum(lengths) - LARGE, p=weights / weights.sum())
    words = pl.DataFrame(
        {
            "sentence": np.repeat(range(len(lengths)), lengths),
            "text": rng.permutation(np.r_[:LARGE, drawn]).astype(str),
        }
    )
    corpus = Corpus(folder / "large.duckdb", quiet=True)
    corpus.ingest(words.group_by("sentence").agg(pl.col("text").str.join(" ")).drop("sentence"))
    return corpus.stream(profile="raw")


def main(folder: Path) -> None:
    real = northeast(congress(folder), folder)
    streamers = {"the Northeast": real, "Zipf's law": with_large_vocabulary(real, folder)}
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    for (size, window), text in product(SIZES, streamers):
        streamer = streamers[text]
        params = Params(vector_size=size, window=window, min_count=1, epochs=1)
        operations = operations_a_word(streamer, params)
        overhead = cost(partial(operations_a_word, streamer, params)).wall / streamer.n_tokens
        rounds = [
            (
                words_a_second("gensim", streamer, params),
                words_a_second("fast", streamer, replace(params, epochs=3)),
                peak_operations_a_second(),
            )
            for _ in range(ROUNDS)
        ]
        gensim, fast, peak = map(median, zip(*rounds, strict=True))
        ratios = [ours / theirs for theirs, ours, _ in rounds]
        share = median(ours * operations / most for _, ours, most in rounds)
        print(
            f"Dimension {size}, window {window}, {len(streamer.words):,} words from {text}\n"
            f"  gensim {gensim:,.0f} and fast {fast:,.0f} words a second: "
            f"{median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})\n"
            f"  {fast * operations / 1e9:.0f} GFLOPS, {share:.0%} of the {peak / 1e9:.0f} "
            f"that {simd.LANES} lanes can do; reading and planning take {overhead * fast:.0%}",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
