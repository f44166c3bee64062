"""Write format_1.duckdb.xz: synthetic tweets, and every kind of result that format 1 can hold.

The file is committed, and must be written by the release that defined the format:

    git worktree add /tmp/canen-0.1.0 c3a3229
    PYTHONPATH=/tmp/canen-0.1.0 python tests/upgrades/write_format_1.py
"""

import lzma
import os
import tempfile
from itertools import product
from pathlib import Path

import duckdb
import polars as pl

from canen_db import Corpus
from canen_db.store.file_format import FORMAT_VERSION
from tests.labelling import add_labelled, labelled
from tests.making import QUICK, add_topic_testsets, topic_tweets, write

STUDY = """
engine = "fast"
seeds = 2
controls = true
testsets = ["pairs", "words", "topics"]

[parameters]
vector_size = 8
epochs = 2
sample = 0

[[selections]]
filters = ["all_tweets", "first_5_years", "last_5_years", "length_q50", "users_over_1000"]

[[selections]]
filters = ["length_q50 & last_5_years", "recent_daytime"]

[[selections]]
filters = ["all_tweets"]
profile = "raw"

[[selections]]
filters = ["cap_100"]
parameters = { alpha = 0.05, min_alpha = 0.00001, phrases = true, phrase_thresholds = [2.5, 1] }
"""


def load(corpus, folder):
    tweets = pl.DataFrame(topic_tweets()).with_columns(
        party=pl.when(pl.int_range(pl.len()) % 2 == 0).then(pl.lit("D")).otherwise(pl.lit("R"))
    )
    corpus.ingest(tweets)
    # Duplicates with values of their own, records with a stored id and another text, and no text.
    again = tweets.head(6).with_columns(party=pl.lit("I"))
    corpus.ingest(again.with_columns(text=pl.Series([*again["text"][:3], "plum", "harp", " "])))
    corpus.ingest(pl.DataFrame({"text": ["pear plum", "rain snow"]}))
    corpus.ingest(write(folder, "general.txt", "pear plum grape\n" * 9), general=True)
    add_topic_testsets(corpus, folder)
    add_labelled(corpus, labelled(60, with_splits=True))
    chat = product(["haha", "lol", "okay", "pear"], repeat=3)
    corpus.learn_noise(write(folder, "chat.txt", "\n".join(map(" ".join, chat))))
    corpus.edit_noise("advertising", add=["rain snow"])
    corpus.set_noise("emoticons", suspicious=2)


def add_what_is_the_users_own(corpus):
    corpus.add_filter("daytime", "hour(created_at) BETWEEN 12 AND 23")
    corpus.add_filter("democrats", "SELECT * FROM tweets WHERE extra ->> 'party' = 'D'")
    corpus.add_filter("recent_daytime", "daytime then last_5_years")
    with duckdb.connect(corpus.path, config={"storage_compatibility_version": "v1.0.0"}) as con:
        con.execute("create table my_notes as select 1 as model_id, 'the baseline' as note")
        con.execute("create view my_models as from models join my_notes using (model_id)")
        con.execute("create macro my_shout(word) as upper(word)")


def compute(corpus, folder):
    corpus.add_filter("redefined", "length > 4")
    corpus.train("redefined", regions="East", **QUICK)
    corpus.evaluate()
    corpus.add_filter("redefined", "length > 5", replace=True)
    (model, *_) = corpus.train(["all_tweets", "democrats"], **QUICK)
    corpus.train("without_noise + general", region="all", cbow=True, **QUICK)
    corpus.export_vectors(folder / "vectors.txt", model=model)
    corpus.import_vectors(folder / "vectors.txt", name="borrowed")
    corpus.run(write(folder, "my_study.toml", STUDY), workers=1)
    corpus.drop_model(where="filter = 'length_q50' and region = 'West' and seed = 1")
    corpus.discover("East", **QUICK)
    corpus.discover("D", group_by="extra ->> 'party'", filters="last_5_years", min_uses=5, **QUICK)
    corpus.evaluate(as_typed=True)
    corpus.evaluate()


def main(target):
    assert FORMAT_VERSION == 1, "Put the first release on PYTHONPATH."
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)
        corpus = Corpus("format_1.duckdb")
        load(corpus, Path(name))
        add_what_is_the_users_own(corpus)
        compute(corpus, Path(name))
        target.write_bytes(lzma.compress(corpus.path.read_bytes()))


if __name__ == "__main__":
    main(Path(__file__).resolve().with_name("format_1.duckdb.xz"))
