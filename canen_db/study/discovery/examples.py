"""Choosing the tweets that best show how a group's use of a word differs from the others'."""

import numpy as np
import polars as pl

from canen_db.evaluate.statistics import Floats
from canen_db.study.discovery import spaces
from canen_db.study.discovery.contexts import Matrix, Places, windows


def typicality(uses: pl.DataFrame, word_id: int, rows: Places, vectors: Matrix) -> Floats:
    """Return how far each tweet's context lies towards its group's mean, and from the others'.

    `uses` has `group_name`, `author` and `word_ids`, and `rows` gives each word id's row in
    `vectors`, or -1. Each author counts once in a mean, and not at all in judging their own tweets.
    """
    ids = uses["word_ids"].explode().to_numpy()
    places = np.flatnonzero(np.abs(ids) == word_id)
    tweets = np.searchsorted(uses["word_ids"].list.len().cum_sum(), places, side="right")
    sums = np.zeros((len(uses), vectors.shape[1]), np.float32)
    n_words = np.zeros(len(uses))
    for around in rows[windows(ids, places)].T:
        np.add.at(sums, tweets[around >= 0], vectors[around[around >= 0]])
        np.add.at(n_words, tweets, around >= 0)

    groups, voices = (
        uses.select(pl.struct(names).rank("dense") - 1).to_series().to_numpy()
        for names in (["group_name"], ["group_name", "author"])
    )
    by_voice = np.zeros((voices.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(by_voice, voices, sums)
    by_voice /= np.maximum(np.bincount(voices, n_words), 1)[:, None]
    _, firsts = np.unique(voices, return_index=True)
    by_group = np.zeros((groups.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(by_group, groups[firsts], by_voice)
    own, others = by_group[groups] - by_voice[voices], by_group.sum(axis=0) - by_group[groups]
    towards = np.einsum("ij,ij->i", sums, spaces.unit(own) - spaces.unit(others))
    # A sum over the root of its length, so that one telling word does not beat a telling sentence.
    return np.asarray(towards / np.sqrt(np.maximum(n_words, 1)))


def best(uses: pl.DataFrame, n: int) -> pl.DataFrame:
    """Return each group's n most typical tweets, no two of one author or with the same words."""
    return (
        uses.sort("group_name", "typicality", "digest", descending=[False, True, False])
        .unique(["group_name", "word_ids"], keep="first", maintain_order=True)
        .unique(["group_name", "author"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("group_name") < n)
    )
