"""Small corpora for tests."""

import io
import json
import random
from datetime import datetime
from itertools import combinations, count

import openpyxl
import polars as pl
import pytest

from canen_db.cli import main

REGIONS = ["East", "North", "West"]
TOPICS = [
    ["apple", "pear", "plum", "grape", "melon", "lemon", "peach", "mango"],
    ["piano", "violin", "drum", "flute", "cello", "guitar", "trumpet", "harp"],
    ["rain", "snow", "fog", "hail", "sleet", "frost", "storm", "cloud"],
]
# Parameters that train these corpora in milliseconds, without worker processes.
QUICK = {"vector_size": 8, "epochs": 2, "sample": 0, "workers": 1}

# Six selections: one is empty, and one is all_tweets again. So there are 12 models to train.
SMALL_STUDY = """
[parameters]
vector_size = 8
epochs = 2
sample = 0

[[selections]]
filters = ["all_tweets", "cap_1000", "users_over_1000", "length_q50", "last_5_years"]

[[selections]]
product = [["length_q50"], ["last_5_years"]]
"""


class Loader:
    def __init__(self, corpus):
        self.corpus = corpus
        self._numbers = count()

    def __call__(self, **columns):
        path = self.corpus.path.with_name(f"loaded-{next(self._numbers)}.parquet")
        pl.DataFrame(columns).write_parquet(path)
        return self.corpus.ingest(path)[0]


def topic_tweets(n=900):
    rng = random.Random(1)
    return {
        "id": [str(i) for i in range(n)],
        "user": [f"u{int(rng.paretovariate(1))}" for _ in range(n)],
        "region": [REGIONS[i % 3] for i in range(n)],
        "created_at": [datetime(2012 + i % 10, 6, 1, i % 24) for i in range(n)],
        "text": [" ".join(rng.choices(rng.choice(TOPICS), k=rng.randint(3, 9))) for _ in range(n)],
    }


def add_topic_testsets(corpus, folder):
    for name in corpus.list_testsets()["name"]:
        corpus.drop_testset(name)
    rng, words = random.Random(2), [word for topic in TOPICS for word in topic]
    pairs = "".join(f"{a} {b} {rng.random():.3f}\n" for a, b in combinations(words[::2], 2))
    classes = "".join(f"{word} {number % 2}\n" for number, word in enumerate(words))
    corpus.add_testset("pairs", write(folder, "pairs.txt", pairs), kind="similarity")
    corpus.add_testset("words", write(folder, "words.txt", classes), kind="change", synthetic=True)


def write(folder, name, text):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def workbook(rows=None, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, lines in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(list(line))
    book.save(out := io.BytesIO())
    return out.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def counts(source):
    """Return a source's stored, duplicate, skipped and rejected, which must add up."""
    parts = (source.n_stored, source.n_duplicate, source.n_skipped, source.n_rejected)
    assert sum(parts) == source.n_read
    return parts


def canen(*arguments):
    """Run a command, and return its exit status."""
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code


def one(corpus, query, *parameters):
    """Return the single value that a query gives."""
    return corpus.sql(query, list(parameters)).item()
