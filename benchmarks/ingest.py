"""Loading API records: against a bare read_json, at ten times the size, and as many small files.

Run: python -m benchmarks.ingest [speed] [scale] [files]

Each load is a process of its own, so that its peak memory is known. Imports and creating the
database are outside the clock, and closing the file is inside it.
"""

import gzip
import json
import sys
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from statistics import median

import duckdb
import polars as pl

from benchmarks import api_records
from benchmarks.measure import Cost, cost, data_folder, describe_machine, in_own_process
from canen_db import Corpus

N_RECORDS = 1_000_000
N_FILES = 2000
ROUNDS = 5

# What fills the columns of `tweets`, and then what goes into `extra`.
MAIN_FIELDS = {
    **dict.fromkeys(["id_str", "text", "full_text", "created_at", "lang"], "varchar"),
    **dict.fromkeys(["in_reply_to_status_id_str", "quoted_status_id_str"], "varchar"),
    "is_quote_status": "boolean",
    "extended_tweet": "struct(full_text varchar)",
    "retweeted_status": "struct(id_str varchar)",
    "user": "struct(id_str varchar, followers_count bigint, friends_count bigint)",
}
ALL_FIELDS = MAIN_FIELDS | {
    **dict.fromkeys(["source", "in_reply_to_user_id_str", "in_reply_to_screen_name"], "varchar"),
    **dict.fromkeys(["quote_count", "reply_count", "retweet_count", "favorite_count"], "bigint"),
    **dict.fromkeys(["truncated", "possibly_sensitive"], "boolean"),
    "place": "struct(full_name varchar)",
    "user": MAIN_FIELDS["user"][:-1] + ", screen_name varchar, location varchar)",
}


def load(path: Path, n_expected: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        # Libraries import much on their first use.
        warm = write(Path(folder) / "warm.jsonl", ['{"text": "warm"}'])
        Corpus(Path(folder) / "warm.duckdb", quiet=True).ingest(warm, pl.read_ndjson(warm))
        corpus = Corpus(Path(folder) / "load.duckdb", quiet=True)
        spent = cost(lambda: corpus.ingest(path, keep_retweets=path.suffix != ".jsonl"))
        assert corpus.sql("select count(*) from tweets").item() == n_expected
    return spent


def bare(path: Path, fields: dict[str, str], in_memory: bool = False) -> Cost:
    def read() -> None:
        with duckdb.connect(":memory:" if in_memory else f"{folder}/bare.duckdb") as con:
            con.execute("set enable_progress_bar = false")
            con.execute(
                "create table tweets as from read_json(?, format = 'newline_delimited', "
                f"columns = {json.dumps(fields).replace(chr(34), chr(39))})",
                [str(path)],
            )

    duckdb.execute("select ?", ["warm"])
    with tempfile.TemporaryDirectory() as folder:
        return cost(read)


def write(path: Path, lines: Iterable[str]) -> Path:
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else path.open("w") as file:
        file.writelines(lines)
    return path


def spread(ratios: list[float]) -> str:
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def speed(whole: Path) -> None:
    print(f"\n{N_RECORDS:,} records, {whole.stat().st_size / 1e9:.1f} GB")
    rivals = {
        "read_json, the same fields": (ALL_FIELDS, False),
        "read_json, without those of `extra`": (MAIN_FIELDS, False),
        "read_json, the same fields, into memory": (ALL_FIELDS, True),
    }
    ours, theirs = [], {name: [] for name in rivals}
    for _ in range(ROUNDS):
        ours.append(in_own_process(load, whole, N_RECORDS)[0].wall)
        for name, arguments in rivals.items():
            theirs[name].append(in_own_process(bare, whole, *arguments)[0].wall)
    print(f"  ingest: {median(ours):.1f} s")
    for name, seconds in theirs.items():
        shares = [other / own for other, own in zip(seconds, ours, strict=True)]
        print(f"  {name}: {median(seconds):.1f} s; ingest has {spread(shares)} of its speed")


def scale(whole: Path, folder: Path) -> None:
    with whole.open() as lines:
        tenth = write(folder / "tenth.jsonl", islice(lines, N_RECORDS // 10))
    tenfold = write(folder / "tenfold.jsonl", api_records.lines(10 * N_RECORDS))
    print("\nTen times the input")
    before = None
    for path, n in ((tenth, N_RECORDS // 10), (whole, N_RECORDS), (tenfold, 10 * N_RECORDS)):
        runs = [in_own_process(load, path, n) for _ in range(3)]
        seconds, peak = median(spent.wall for spent, _ in runs), max(peak for _, peak in runs)
        growth = f", {seconds / before:.1f} times the last" if before else ""
        print(f"  {n:>10,} records: {seconds:.1f} s{growth}; peak memory {peak / 1e9:.2f} GB")
        before = seconds
    tenfold.unlink()


def files(folder: Path) -> None:
    print(f"\n{N_FILES:,} files, as times the time of one file with the same rows")
    tweets = pl.read_parquet(data_folder() / "tweets" / "congress.parquet")
    for n_each in (10, 100):
        n = n_each * N_FILES
        records = list(api_records.lines(n))
        for extension in ("jsonl", "jsonl.gz", "csv", "parquet"):

            def save(path: Path, start: int, length: int) -> Path:
                if path.suffix in (".jsonl", ".gz"):
                    return write(path, records[start : start + length])  # noqa: B023
                getattr(tweets.slice(start, length), f"write_{path.suffix[1:]}")(path)
                return path

            many = folder / f"{n_each}-each.{extension}"
            many.mkdir()
            for number in range(N_FILES):
                save(many / f"{number:04}.{extension}", number * n_each, n_each)
            one = save(folder / f"{n_each}-in-one.{extension}", 0, n)
            rounds = [
                (in_own_process(load, many, n)[0].wall, in_own_process(load, one, n)[0].wall)
                for _ in range(3)
            ]
            print(
                f"  {n_each:>3} rows each, {extension:<8}: {spread([a / b for a, b in rounds])}; "
                f"one file takes {median(b for _, b in rounds):.1f} s"
            )


def main(chosen: list[str]) -> None:
    describe_machine()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if {"speed", "scale"} & set(chosen):
            whole = write(folder / "whole.jsonl", api_records.lines(N_RECORDS))
        if "speed" in chosen:
            speed(whole)
        if "scale" in chosen:
            scale(whole, folder)
        if "files" in chosen:
            files(folder)


if __name__ == "__main__":
    main(sys.argv[1:] or ["speed", "scale", "files"])
