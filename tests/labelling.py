"""Labelled texts in the words of the small corpus."""

import random

import polars as pl

from tests.making import TOPICS

LABELS = ["fruit", "music", "weather"]


def labelled(n=120, n_labels=3, seed=0, with_splits=False):
    """Two in three of a text's words are of its label's topic. No two texts are the same."""
    rng, every = random.Random(seed), [word for topic in TOPICS for word in topic]
    rows = {}
    while len(rows) < n:
        label = rng.choices(range(n_labels), range(n_labels + 1, 1, -1))[0]
        words = [rng.choice(TOPICS[label] if rng.random() < 0.5 else every) for _ in range(4)]
        rows.setdefault(" ".join(words), LABELS[label])
    frame = pl.DataFrame({"text": list(rows), "label": list(rows.values())})
    splits = [["train", "train", "dev", "test"][row % 4] for row in range(n)]
    return frame.with_columns(split=pl.Series(splits)) if with_splits else frame


def add_labelled(corpus, frame, name="topics", **options):
    path = corpus.path.with_name(f"{name}.csv")
    frame.write_csv(path)
    corpus.add_testset(name, path, kind="classification", **options)
