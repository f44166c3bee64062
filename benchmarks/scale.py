"""The study's steps on synthetic tweets shaped like CanEn, at a tenth of its size and in full.

    python -m benchmarks.scale FOLDER [SCALE]...

The full size needs 35 GB in FOLDER, where the generated tweets are kept for next time. Each step
runs in a process of its own. Linux only.
"""

import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

from benchmarks import canen_shaped
from benchmarks.measure import cost, describe_machine, in_own_process, peak_memory
from canen_db import Corpus
from canen_db.base.wording import format_bytes, format_duration
from canen_db.engines.params import Params
from canen_db.engines.registry import ENGINES
from canen_db.jobs import estimate, footprint, preparing, training
from canen_db.jobs.resources import Resources
from canen_db.study import running, toml_file
from canen_db.text import tokens
from canen_db.text.profiles import get_profile

# A step's seconds, its peak memory, and what else there is to say of it.
Measured = tuple[float, int, str]


def ingest(corpus: Corpus, tweets: Path) -> Measured:
    seconds = cost(lambda: corpus.ingest(tweets)).wall
    peak = peak_memory()
    sizes = "select sum(n_tweets), sum(n_users), sum(total_length) from corpus_by_region"
    return seconds, peak, "{:,} tweets, {:,} authors, {:,} tokens".format(*corpus.sql(sizes).row(0))


def tokenise(corpus: Corpus, profile: str) -> Measured:
    seconds = cost(lambda: tokens.update(corpus._db, get_profile(profile))).wall
    return seconds, peak_memory(), f"the file has {format_bytes(corpus.path.stat().st_size)}"


def prepare(corpus: Corpus) -> Measured:
    db, started = corpus._db, time.perf_counter()
    with db.scratch() as folder:
        requests, _ = running.requests_of(db, toml_file.load("thesis"))
        prepared = preparing.prepare(db, requests, folder)
        seconds, peak = time.perf_counter() - started, peak_memory()
        model_bytes = sum(footprint.disk(item.likely_vocabulary, Params()) for item in prepared)
        jobs = training.jobs_for(db, prepared, Resources())
        remarks = [
            f"{len(prepared)} selections of {sum(one.subset.n_tokens for one in prepared):,} tokens"
            f", spools of {format_bytes(sum(path.stat().st_size for path in folder.glob('*/*')))}"
            f", models of about {format_bytes(model_bytes)}"
        ]
        for engine in ENGINES:
            on_engine = [replace(job, engine=engine) for job in jobs]
            forecast = estimate.forecast(db, on_engine, Resources())
            remarks.append(
                f"projected for 30 epochs of {engine}: {format_duration(forecast.seconds)} with "
                f"{forecast.workers} workers, in {format_bytes(forecast.memory)}"
            )
    return seconds, peak, "\n      ".join(remarks)


def one_epoch(corpus: Corpus) -> Measured:
    """The time is the whole command's, which also spools the region and stores the model."""
    largest = corpus.sql("select arg_max(region, total_length) from corpus_by_region").item()
    started = time.perf_counter()
    (model,) = corpus.train(region=largest, profile="raw", engine="fast", epochs=1)
    about = f"{model.n_tokens:,} tokens, {model.vocab_size:,} words, {model.seconds:.0f} s training"
    return time.perf_counter() - started, peak_memory(), about


def in_corpus(path: Path, step, *arguments: object) -> Measured:
    return step(Corpus(path, quiet=True), *arguments)


def measure(folder: Path, scale: float) -> dict[str, float]:
    tweets, path = folder / f"tweets-{scale:g}", folder / f"scale-{scale:g}.duckdb"
    if not tweets.exists():
        shutil.rmtree(draft := folder / "unfinished", ignore_errors=True)
        canen_shaped.write(draft, scale)
        draft.rename(tweets)
    path.unlink(missing_ok=True)
    steps = {
        "ingest": (ingest, tweets),
        "tokenise, canen": (tokenise, "canen"),
        "tokenise, raw": (tokenise, "raw"),
        "prepare": (prepare,),
        "one epoch of the largest": (one_epoch,),
    }
    print(f"At {scale:g} of CanEn's size:")
    times = {}
    for name, step in steps.items():
        (times[name], peak, remark), _ = in_own_process(in_corpus, path, *step)
        print(f"  {name}: {times[name]:.1f} s, {format_bytes(peak)}\n      {remark}", flush=True)
    return times


def main(folder: Path, scales: list[float]) -> None:
    describe_machine()
    folder.mkdir(parents=True, exist_ok=True)
    times = [measure(folder, scale) for scale in scales]
    for name in times[0] if len(scales) > 1 else ():
        growth = times[-1][name] / times[0][name]
        print(f"{name}: {growth:.1f} times as long for {scales[-1] / scales[0]:g} times the tweets")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), [float(scale) for scale in sys.argv[2:]] or [0.1, 1])
