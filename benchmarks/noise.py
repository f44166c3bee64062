"""What the noise filter marks in labelled texts that it was not built from.

    python -m benchmarks.noise

The chit-chat model learns from a sample of the Congress tweets and from the NUS SMS corpus, less a
fifth of its senders. SemEval's tweets show what becomes of ordinary people's.
"""

import re
import tempfile
import time
import zipfile
import zlib
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from benchmarks.measure import congress, cost, data_folder
from canen_db import Corpus


def nus_messages(data: Path) -> pl.DataFrame:
    with zipfile.ZipFile(next(data.glob("labelled/smsCorpus*.zip"))) as packed:
        root = ElementTree.fromstring(packed.read(packed.namelist()[0]))
    rows = [
        (
            re.sub(r"<(?:#|[A-Z]+)>", " ", one.findtext("text", "")),
            zlib.crc32(one.findtext("source/userProfile/userID", "").encode()) % 5 == 0,
        )
        for one in root
    ]
    return pl.DataFrame(rows, ["text", "is_held_out"], orient="row")


def labelled(data: Path, nus: pl.DataFrame) -> pl.DataFrame:
    """Return texts with their kind as their region. None has the letters of a training message."""
    lines = (data / "labelled/SMSSpamCollection").read_text("utf-8").splitlines()
    sms = pl.DataFrame([line.split("\t", 1) for line in lines], ["kind", "text"], orient="row")
    letters = (
        pl.col("text")
        .str.replace_all(r"&lt;(?:#|[A-Z]+)&gt;|&\w+;", "")
        .str.to_lowercase()
        .str.replace_all("[^a-z]", "")
    )

    def outside(texts: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
        known = others.select(letters).to_series().implode()
        return texts.remove(letters.is_in(known)).filter(letters.is_first_distinct())

    kinds = {
        "SMS spam": outside(sms.filter(kind="spam"), nus),
        "SMS ham that is not in NUS": outside(sms.filter(kind="ham"), nus),
        "NUS, other senders": outside(nus.filter("is_held_out"), nus.remove("is_held_out")),
    }
    return pl.concat(one.select("text", region=pl.lit(kind)) for kind, one in kinds.items())


def marked(corpus: Corpus) -> dict[str, tuple[int, float]]:
    rows = corpus.sql(
        "select case when regexp_matches(region, 'SMS|NUS|Sem') then region else 'Congress' end, "
        "count(*), avg(is_noise::int) from noise_marks group by 1 order by 1"
    )
    return {kind: (n, share) for kind, n, share in rows.rows()}


def main() -> None:
    data = data_folder()
    nus = nus_messages(data)
    with tempfile.TemporaryDirectory() as folder:
        corpus = congress(Path(folder))
        ordinary, every = (
            data / "labelled/twitter-2013test-A.tsv",
            ["positive", "negative", "neutral"],
        )
        corpus.add_testset("semeval", ordinary, kind="classification", label=every)
        semeval = corpus.sql("select text, 'SemEval' as region from labelled_texts")
        others = pl.concat([labelled(data, nus), semeval])
        for seed in (None, 0, 1, 2):
            if seed is not None:
                learning = cost(partial(corpus.learn_noise, nus.remove("is_held_out"), seed=seed))
                print(f"Learning with seed {seed}: {learning.wall:.0f} s")
            (source,) = corpus.ingest(others)
            started = time.perf_counter()
            shares = marked(corpus)
            print(
                f"Judging{' with no model' * (seed is None)}: {time.perf_counter() - started:.0f} s"
            )
            for kind, (n, share) in shares.items():
                print(f"  {kind}: {share:.1%} of {n:,}")
            corpus.drop_source(source.source_id)


if __name__ == "__main__":
    main()
