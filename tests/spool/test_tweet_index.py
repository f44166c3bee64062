import pytest

from canen_db.jobs import planning, preparing
from canen_db.jobs.options import TrainOptions
from canen_db.spool.streamer import Streamer
from tests.making import Loader

EXPRESSIONS = [
    "cap(5)",
    "cap(5) & length_q50",
    "length_q50 & (last_5_years then cap(5)) & sample(0.8)",
    "length_q50 & last_5_years then cap(5)",
    "drawn & users_under_100",
    "users_over_1000 & cap(5)",
]


@pytest.mark.parametrize("region", ["North", "all"])
def test_selections_made_from_shared_sides_are_those_of_their_own_sql(topics, tmp_path, region):
    Loader(topics)(text=["no author or date"] * 3, region=["North"] * 3)
    topics.add_filter("drawn", "draw('mine', RUN_SEED(), tweet_id) < 0.5")
    options = TrainOptions(regions=[region], profile="raw", seeds=[0, 1])
    requests = planning.for_filters(topics._db, EXPRESSIONS, options)
    for one in preparing.prepare(topics._db, requests, tmp_path):
        tweets = topics.select(one.request.selection.name, seed=one.request.seed).pl()
        tweets = tweets if region == "all" else tweets.filter(region=region)
        assert sorted(map(" ".join, Streamer(one.subset, 0))) == sorted(tweets["text"])
        users = tweets["user_id"].drop_nulls().n_unique()
        assert (one.subset.n_tweets, one.subset.n_users) == (len(tweets), users)
