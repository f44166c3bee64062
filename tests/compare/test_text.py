"""The counts, the cap and the contexts, against plain Python on each tweet's sentences."""

import random
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from canen_db.compare import contexts, grouped_text, grouping, usage
from canen_db.filters.selection import resolve
from canen_db.spool.streamer import Streamer
from canen_db.text import tokens
from canen_db.text.profiles import get_profile
from tests.speakers import WORDS


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(usage, "_TOKENS_PER_CHUNK", 500)
    for name, size in {
        "_USES_PER_PASS": 900,
        "_USES_PER_CHUNK": 17,
        "_TOKENS_PER_CHUNK": 700,
    }.items():
        monkeypatch.setattr(contexts, name, size)


@pytest.fixture
def written():
    """Each tweet's region, author and sentences. Every tenth word is too rare to count."""
    rng = random.Random(0)

    def sentence():
        words = rng.choices(WORDS[:12], range(1, 13), k=rng.randint(1, 14))
        return [
            f"{w}{''.join(rng.choices('bdgk', k=8))}" if rng.random() < 0.1 else w for w in words
        ]

    return [
        (region, f"u{min(rng.randrange(90), 60)}", [sentence() for _ in range(rng.randint(1, 2))])
        for region in ("East", "West", "Elsewhere")
        for _ in range(300)
    ]


@pytest.fixture
def grouped(corpus, written, tmp_path):
    rows = [(region, user, "\n".join(map(" ".join, text))) for region, user, text in written]
    corpus.ingest(pl.DataFrame(rows, ["region", "user", "text"], orient="row"))
    db, profile = corpus._db, get_profile("canen")
    tokens.update(db, profile)
    with db.read() as con:
        groups = grouping.checked(
            con, resolve(con, "all_tweets", 0, db.console), ["West", "East"], None
        )
        key = tokens.profile_id(con, profile)
        return grouped_text.write(
            con, groups.with_authors(con, db.console), ["East", "West"], key, tmp_path
        )


def uses_by_author(written, region, word):
    return Counter(u for r, u, text in written if r == region for s in text for w in s if w == word)


def test_uses_and_authors_are_counted_in_each_group(grouped, written):
    text = Streamer(grouped.subset, 0, 5)
    found = usage.count(grouped, text, lambda _: None)
    assert sorted(text.words) == WORDS[:12]
    for group, region in enumerate(grouped.names):
        for column, word in enumerate(text.words):
            own = uses_by_author(written, region, word)
            counts = [
                one[group, column] for one in (found.uses, found.n_authors, found.top_author_uses)
            ]
            assert counts == [own.total(), len(own), max(own.values())]


def test_the_cap_takes_only_the_uses_past_an_authors_share_and_keeps_sentences_apart(
    grouped, written, tmp_path
):
    text = Streamer(grouped.subset, 0, 5)
    used = usage.count(grouped, text, lambda _: None)
    capped = Streamer(
        usage.write_capped(grouped, text, used, tmp_path / "capped", lambda _: None), 0
    )
    groups = capped.tweets.groups()
    (rows, bounds), *_ = capped.batches(0, groups)
    expected = Counter()
    for region in grouped.names:
        for word in text.words:
            own = uses_by_author(written, region, word)
            cap = max(3, int(0.05 * own.total()))
            expected[region, word] = sum(min(n, cap) for n in own.values())
    assert Counter((grouped.names[r // 12], capped.words[r % 12]) for r in rows) == expected
    assert expected.total() < 0.8 * text.n_tokens
    # What is left of a sentence is in order within one sentence of its group.
    for start, end in pairwise(bounds):
        region, left = (
            grouped.names[rows[start] // 12],
            [capped.words[r % 12] for r in rows[start:end]],
        )
        sentences = (iter(s) for r, _, text in written if r == region for s in text)
        assert any(all(word in sentence for word in left) for sentence in sentences)


def test_a_units_context_is_its_mean_sum_of_the_vectors_within_five_words(grouped, written):
    text = Streamer(grouped.subset, 0, 5)
    vectors = np.random.default_rng(0).normal(size=(12, 4)).astype(np.float32)
    of_word = defaultdict(lambda: np.zeros(4), zip(text.words, vectors, strict=True))
    asked = np.array([0, 3, 4, 5, 11])
    found = contexts.Contexts(text, grouped.authors, vectors).of(asked)
    for column, (units, means) in zip(asked, found, strict=True):
        sums = defaultdict(list)
        for region, author, sentences in written:
            for words in sentences if region != "Elsewhere" else []:
                for i in (i for i, word in enumerate(words) if word == text.words[column]):
                    around = words[max(i - 5, 0) : i] + words[i + 1 : i + 6]
                    sums[author].append(sum((of_word[word] for word in around), np.zeros(4)))
        expected = np.array([np.mean(own, axis=0) for own in sums.values()])
        assert len(set(units)) == len(expected)
        assert np.sort(means, axis=0) == pytest.approx(np.sort(expected, axis=0), abs=1e-4)
