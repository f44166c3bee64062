"""How long the fast engine takes to start, and to stop on Ctrl-C.

    python -m benchmarks.starting

A start is timed in a new process that has imported what any engine needs. Ctrl-C goes to the whole
process group, as from a terminal, at seeded random moments from the spool's making onwards, and is
timed until the command has exited.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.measure import CANEN, congress, cost, in_own_process
from canen_db.engines.registry import ENGINES

ROUNDS = 10
ONE = ["--region=Northeast"]
CASES = {
    "one model": ONE,
    "two threads": [*ONE, "--threads=2"],
    "worker processes": [*ONE, "--region=Midwest"],
    "dimension 10,000 and 1,000 negatives": [*ONE, "--vector-size=10000", "--negative=1000"],
}


def start(engine: str) -> float:
    return cost(ENGINES[engine].load).wall


def stop(db: Path, options: list[str], delay: float) -> float:
    command = subprocess.Popen(
        [*CANEN, "train", db, "--engine=fast", "--epochs=1000", *options],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while command.poll() is None and not any(db.parent.glob("*.tmp-*/spool-0")):
        time.sleep(0.01)
    time.sleep(delay)
    os.killpg(command.pid, signal.SIGINT)
    sent = time.perf_counter()
    try:
        _, said = command.communicate(timeout=30)
    finally:
        command.kill()
    if command.returncode != 130 or b"Traceback" in said:
        sys.exit(f"Status {command.returncode} after {delay:.2f} s:\n{said.decode()}")
    return time.perf_counter() - sent


def main(folder: Path) -> None:
    corpus, rng = congress(folder), random.Random(0)
    corpus.stream()

    def show(label: str, seconds: list[float]) -> None:
        print(f"{label:55}{median(seconds):6.2f} s, at most {max(seconds):.2f}", flush=True)

    def empty_the_cache() -> None:
        os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=folder)

    firsts, stops = [], []
    for _ in range(ROUNDS):
        empty_the_cache()
        stops.append(stop(corpus.path, ONE, rng.uniform(1, 4)))
        empty_the_cache()
        firsts.append(in_own_process(start, "fast")[0])
    show("The first start", firsts)
    for label, engine in (("A later start", "fast"), ("Starting gensim", "gensim")):
        show(label, [in_own_process(start, engine)[0] for _ in range(ROUNDS)])
    show("Ctrl-C during the first start", stops)
    for label, options in CASES.items():
        delays = [rng.uniform(0, 8) for _ in range(ROUNDS)]
        show(f"Ctrl-C with {label}", [stop(corpus.path, options, delay) for delay in delays])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
