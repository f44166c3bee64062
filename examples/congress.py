"""The steps of docs/tutorial.md in Python, on the tweets of the US Congress.

Usage: CANEN_TEST_DATA=/path/to/data python examples/congress.py [DB]
"""

import os
import sys
from pathlib import Path

from canen_db import Corpus

if not os.environ.get("CANEN_TEST_DATA"):
    print("Skipped: CANEN_TEST_DATA does not name the data folder (see docs/development.md).")
    sys.exit()
data = Path(os.environ["CANEN_TEST_DATA"])

corpus = Corpus(sys.argv[1] if len(sys.argv) > 1 else "congress.duckdb")
corpus.ingest(data / "tweets" / "congress.parquet")

# Online, corpus.fetch_testsets() adds the same three.
corpus.add_testset("men", data / "testsets" / "EN-MEN-TR-3k.txt", kind="similarity")
corpus.add_testset("wordsim353_sim", data / "testsets" / "EN-WS-353-SIM.txt", kind="similarity")
corpus.add_testset("wordsim353_rel", data / "testsets" / "EN-WS-353-REL.txt", kind="similarity")

models = corpus.train(filters=["all_tweets", "length_q50 & cap_1000"], engine="fast", epochs=5)
corpus.evaluate()

print(corpus.sql("SELECT filter, region, spearman, oov_pct, n_tokens FROM similarity_by_region"))
south = next(model for model in models if (model.filter, model.region) == ("all_tweets", "South"))
print(south.wv.most_similar("hurricane", topn=5))

judged = ["length_q50 & cap_1000", "cap_100", "length_q75"]
corpus.train(filters=judged, seeds=3, controls=True, engine="fast", epochs=5)
print(corpus.evaluate().summary)
print(corpus.discover("Northeast", epochs=5).select("word", "q_value", "neighbours").head(10))
corpus.report()
