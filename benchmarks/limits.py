"""Files past the limits, under a memory cap, and texts that would make a pattern backtrack.

Run: python -m benchmarks.limits
"""

import gzip
import resource
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import polars as pl

from benchmarks.measure import cost, describe_machine, in_own_process
from canen_db import CanenError, Corpus
from canen_db.files import limits

CAP = 2 * 2**30
GOOD = b'{"text": "fine"}\n'


def megabytes(n: int, piece: bytes) -> Iterable[bytes]:
    return [piece * (2**20 // len(piece))] * n


OVERSIZE = {
    "a JSON line of 2 GB": [GOOD, b'{"text": "', *megabytes(2048, b"a")],
    "a CSV line of 2 GB": [b"text\nfine\n", *megabytes(2048, b"a")],
    "an array's item of 2 GB": [b"[", GOOD, b',{"text": "', *megabytes(2048, b"a")],
    "a JSON line of 100 MB": [GOOD, b'{"text": "', *megabytes(100, b"a"), b'"}\n', GOOD],
    "a text of 30 MB": [GOOD, b'{"text": "', *megabytes(30, b"!"), b'"}\n', GOOD],
    "a CSV cell of 30 MB": [b'text\nfine\n"', *megabytes(30, b"!"), b'"\nfine\n'],
    "lists nested 5M deep": [
        *(GOOD, b'{"text": "a", "x": ', *megabytes(5, b"["), *megabytes(5, b"]"), b"}\n", GOOD)
    ],
    "2 GB of opening brackets": megabytes(2048, b"["),
}
RUNS = ["a", "!", ".", "a.", "'", "@a", "#", "&amp;", ":-)", "1,", "http://", "🙂", "a ", '"']


def capped(path: Path) -> tuple[str, float]:
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    corpus = Corpus(path.with_name(f"{path.name}.duckdb"), quiet=True)
    outcome = []

    def load() -> None:
        try:
            (source,) = corpus.ingest(path)
            outcome.append(f"{source.n_stored} stored, {source.n_rejected} rejected")
        except CanenError as error:
            outcome.append(f"refused: {str(error).replace(str(path), 'FILE')[:70]}")

    seconds = cost(load).wall
    return outcome[0], seconds


def oversize(folder: Path) -> None:
    print(f"\nWith memory capped at {CAP // 2**30} GB")
    for number, (name, pieces) in enumerate(OVERSIZE.items()):
        path = folder / f"{number}.gz"
        packed = {piece: gzip.compress(piece) for piece in set(pieces)}
        path.write_bytes(b"".join(map(packed.get, pieces)))
        (outcome, seconds), peak = in_own_process(capped, path)
        print(f"  {name:<26}{seconds:4.1f} s, {peak / 1e9:.2f} GB  {outcome}")


def load_and_tokenise(path: Path, run: str, length: int) -> None:
    # Each text differs, since the tokeniser does its work once for equal ones.
    texts = [f"{'b' * n}{run * (length // len(run))}" for n in range(1, 41)]
    corpus = Corpus(path, quiet=True)
    (source,) = corpus.ingest(pl.DataFrame({"text": [*texts, "word"]}))
    assert source.n_stored == len(texts) + 1
    corpus.stream()


def long_runs(folder: Path) -> None:
    longest = limits.MAX_TEXT_LENGTH - 100
    print(f"\nLoading and tokenising 40 texts of one run, at {longest:,} characters and a tenth")
    load_and_tokenise(folder / "warm.duckdb", "a.", 100)
    for number, run in enumerate(RUNS):
        short, long = (
            cost(partial(load_and_tokenise, folder / f"{number}-{n}.duckdb", run, n)).cpu
            for n in (longest // 10, longest)
        )
        print(f"  {run!r:<10}{short:5.1f} s, then {long:5.1f} s: {long / short:.1f} times")


if __name__ == "__main__":
    describe_machine()
    with tempfile.TemporaryDirectory() as name:
        oversize(Path(name))
        long_runs(Path(name))
