"""`canen train` with each engine, on the Congress tweets: speed, whole time and peak memory.

    python -m benchmarks.engines [ROUNDS]

Each command trains 5 epochs on a fresh copy of a database that is already tokenised. The engines
take turns to go first. Ratios are taken within a round, and medians are reported. Linux only.
"""

import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.measure import CANEN, congress, usage_of
from canen_db import Corpus
from canen_db.engines.registry import ENGINES

EPOCHS = 5
CORES = sorted(os.sched_getaffinity(0))
REGIONS = ["Northeast", "Midwest", "West", "South"][: len(CORES)]
SIZES = {
    "100, window 5": ["--vector-size=100", "--window=5"],
    "300, window 8": ["--vector-size=300", "--window=8"],
}
# The cores that the command may use, and its options.
LAYOUTS = {
    "one core": (CORES[:1], ["--region=Northeast"]),
    "a model a core": (CORES, [f"--region={region}" for region in REGIONS]),
    "a thread a core": (CORES, ["--region=Northeast", f"--threads={len(CORES)}"]),
}


@dataclass(frozen=True)
class Measured:
    # Over all the models that train at once, each by its own `seconds`.
    words_a_second: float
    seconds: float
    # Of the command and its workers together.
    peak_bytes: int


def train(tokenised: Path, cores: list[int], options: list[str]) -> Measured:
    db = shutil.copy(tokenised, tokenised.with_name("copy.duckdb"))
    with tokenised.with_name("output.txt").open("w") as output:
        usage = usage_of([*CANEN, "train", db, f"--epochs={EPOCHS}", *options], output, cores)
    speed = Corpus(db).sql(f"select sum({EPOCHS} * n_tokens / seconds) from models").item()
    return Measured(speed, usage.seconds, usage.peak_bytes)


def report(label: str, gensim: list[Measured], fast: list[Measured]) -> None:
    print(label)
    for name, runs in (("gensim", gensim), ("fast", fast)):
        print(
            f"  {name:7}{median(run.words_a_second for run in runs):12,.0f} words a second"
            f"{median(run.seconds for run in runs):8.1f} s in all"
            f"{median(run.peak_bytes for run in runs) / 1e6:7.0f} MB"
        )
    rounds = list(zip(gensim, fast, strict=True))
    speeds = [b.words_a_second / a.words_a_second for a, b in rounds]
    print(
        f"  {median(speeds):.1f} times as fast ({min(speeds):.1f} to {max(speeds):.1f}); "
        f"the whole command {median(a.seconds / b.seconds for a, b in rounds):.1f} times",
        flush=True,
    )


def main(folder: Path, rounds: int) -> None:
    corpus = congress(folder)
    corpus.stream()
    ENGINES["fast"].load()
    for size, layout in product(SIZES, LAYOUTS):
        cores, options = LAYOUTS[layout]
        runs: dict[str, list[Measured]] = {"gensim": [], "fast": []}
        for number in range(rounds):
            for engine in sorted(runs, reverse=bool(number % 2)):
                chosen = [f"--engine={engine}", *SIZES[size], *options]
                runs[engine].append(train(corpus.path, cores, chosen))
        report(f"Dimension {size}, {layout}", **runs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 3)
