"""The time and size of the report on the whole filter study of the Congress tweets.

    python -m benchmarks.report [FOLDER]

The database also has verdicts on three filters, a discovery and a labelled set. In a folder that
you name, it is kept and used again.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks import study
from benchmarks.measure import CANEN, data_folder, describe_machine, usage_of

FOCUS = study.FOCI["congress"]
JUDGED = ["length_q75", "cap_100", "first_5_years"]


def build(folder: Path) -> None:
    corpus = study.load("congress", folder)
    corpus.train(JUDGED, seeds=3, controls=True, **study.HOW)
    corpus.discover(FOCUS, epochs=study.HOW["epochs"])
    corpus.run("thesis", focus=FOCUS, **study.HOW)
    corpus.evaluate(FOCUS)
    labelled = sorted(data_folder().glob("labelled/twitter-*.tsv"))
    corpus.add_testset("sentiment", labelled, kind="classification")
    (folder / "sentiment.toml").write_text('selections = ["all_tweets", "cap_100"]')
    corpus.run(folder / "sentiment.toml", region="South", testsets="sentiment", **study.HOW)


def main(folder: Path) -> None:
    describe_machine()
    if not (db := folder / "congress.duckdb").exists():
        build(folder)
    for what, options in (
        ("The page", []),
        ("With a paper's files", ["--for-paper", folder / "paper"]),
    ):
        with (folder / "report.txt").open("w") as output:
            usage = usage_of([*CANEN, "report", db, *options], output)
        size = db.with_suffix(".html").stat().st_size
        print(
            f"{what}: {usage.seconds:.1f} s, {usage.peak_bytes / 1e6:.0f} MB of memory. "
            f"The page has {size / 1e6:.1f} MB."
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
