from collections import Counter

import numpy as np
import pytest

from tests.making import REGIONS, topic_tweets

TWEETS = topic_tweets()
# Every word of these tweets is a token.
ROWS = list(zip(TWEETS["region"], TWEETS["user"], map(str.split, TWEETS["text"]), strict=True))


def test_sizes_by_region_and_by_year(topics):
    lengths = [sum(len(words) for own, _, words in ROWS if own == region) for region in REGIONS]
    assert topics.sql("from corpus_by_region")["total_length"].to_list() == lengths
    years = Counter(zip(TWEETS["region"], (at.year for at in TWEETS["created_at"]), strict=True))
    found = topics.sql("select (region, year), n_tweets from corpus_by_year").rows()
    assert [(tuple(key.values()), n) for key, n in found] == sorted(years.items())


def test_tweets_per_user_and_its_cumulative_curves(topics):
    rows = topics.sql("from tweets_per_user where region = 'West'").drop("region").rows()
    counts = list(Counter(user for region, user, _ in ROWS if region == "West").values())
    expected = [
        (n, counts.count(n), len(fewer) / len(counts), sum(fewer) / sum(counts))
        for n in sorted(set(counts))
        for fewer in [[count for count in counts if count <= n]]
    ]
    assert np.array(rows) == pytest.approx(np.array(expected))


def test_each_cutoff_is_the_one_that_its_filter_applies(corpus, load):
    rng = np.random.default_rng(0)
    users = rng.zipf(1.5, 400) % 30
    lengths = 1 + rng.poisson(4 + users) * 2
    load(
        text=[" ".join(["word"] * length) for length in lengths],
        user=users.astype(str),
        region=["A", "B"] * 200,
    )
    cutoffs = corpus.sql("from length_cutoffs")
    assert len(cutoffs) == 2 * 10
    for filter, region, keeps, cutoff, _ in cutoffs.rows():
        (applied,) = corpus.show_filter(filter).cutoffs.values()
        column = {">=": "min_length", "<=": "max_length"}[keeps]
        assert applied.filter(region=region)[column].item() == cutoff, filter
    means = [lengths[::2][users[::2] == user].mean() for user in set(users[::2])]
    statistic = cutoffs.filter(filter="length_quantile_by_user(0.25)", region="A")["statistic"]
    assert statistic.item() == pytest.approx(np.quantile(means, 0.25))
