"""What is trained, what is not trained again, and what goes wrong without harming the rest."""

import numpy as np
import pytest

from canen_db import CanenError
from canen_db.engines import gensim_engine
from canen_db.jobs import job, job_output
from tests.making import QUICK, Loader, one


def current(corpus):
    return corpus.sql("select model_id from models where is_current order by 1")[
        "model_id"
    ].to_list()


def test_asking_again_trains_nothing(topics, trained):
    first = topics.train(**QUICK)
    assert topics.train(**QUICK | {"sample": 0.0}) == first
    assert [model.region for model in first] == ["East", "North", "West"]
    assert len(trained) == 3


def test_the_same_tweets_under_another_name_are_trained_once(topics, trained):
    a, b = topics.train(["all_tweets", "cap_1000"], regions="East", **QUICK)
    (c,) = topics.train("sample(1)", regions="East", **QUICK)
    assert len(trained) == 1
    assert [model.filter for model in (a, b, c)] == ["all_tweets", "cap_1000", "sample(1)"]
    assert (a.wv.vectors == c.wv.vectors).all()


@pytest.mark.parametrize("change", [{"seed": 1}, {"window": 2}, {"profile": "raw"}])
def test_other_settings_are_another_model(topics, trained, change):
    topics.train(regions="East", **QUICK)
    topics.train(regions="East", **QUICK | change)
    assert (len(trained), current(topics)) == (2, [1, 2])


def test_a_stored_model_that_cannot_be_reproduced_is_not_returned_silently(topics, capsys):
    topics.train(region="East", threads=2, **QUICK)
    topics.train(region="East", **QUICK)
    assert "cannot be reproduced" in capsys.readouterr().err


def test_new_tweets_make_models_stale_and_only_changed_selections_train_again(topics, trained):
    topics.train(**QUICK)
    Loader(topics)(text=["apple pear"], region=["North"])
    assert current(topics) == []
    assert [model.model_id for model in topics.train(**QUICK)] == [1, 4, 3]
    assert (len(trained), current(topics)) == (4, [1, 3, 4])
    assert topics.model(2).n_tweets == 300


def test_a_load_that_adds_nothing_makes_nothing_stale(topics):
    Loader(topics)(text=["apple pear"], region=["North"])
    topics.train(regions="East", **QUICK)
    Loader(topics)(text=["apple pear"], region=["North"])
    assert current(topics) == [1]


def test_changing_or_dropping_a_filter_makes_only_its_models_stale(topics, trained):
    topics.add_filter("base", "length > 4")
    topics.add_filter("derived", "from base")
    topics.train(["derived", "all_tweets"], regions="East", **QUICK)
    topics.add_filter("base", "length > 5", replace=True)
    assert current(topics) == [2]
    topics.train("derived", regions="East", **QUICK)
    assert current(topics) == [2, 3]
    topics.add_filter("base", "length > 4", replace=True)
    assert current(topics) == [1, 2]
    topics.drop_filter("derived")
    assert (current(topics), len(trained)) == ([2], 3)


def test_tweets_with_no_region_are_left_out_aloud_unless_asked_for(topics, capsys):
    Loader(topics)(text=["apple pear"] * 5)
    assert len(topics.train(**QUICK)) == 3
    assert "Leaving out 5 tweets with no region" in capsys.readouterr().err
    assert [model.n_tweets for model in topics.train(regions=["unknown", "all"], **QUICK)] == [
        5,
        905,
    ]


def test_selections_that_can_have_no_model_are_explained_and_stop_nothing(topics, capsys):
    topics.add_filter("nothing", "false")
    topics.add_filter("little", "tweet_id = '0'")
    for _ in range(2):
        models = topics.train(["nothing", "little", "all_tweets"], regions="East", **QUICK)
        assert [model.filter for model in models] == ["all_tweets"]
        said = capsys.readouterr().err
        assert "No model for nothing in East: the selection is empty" in said
        assert "No model for little in East: no word reaches the minimum count of 5" in said
    empty = topics.sql("select filter, n_tweets from empty_selections order by 2").rows()
    assert empty == [("nothing", 0), ("little", 1)]


@pytest.mark.parametrize(
    ("text", "reason"), [("cat. dog", "no sentence has two"), ("the", "no word")]
)
def test_untrained_vectors_are_never_passed_off_as_a_model(corpus, load, text, reason):
    load(text=[text] * 9)
    assert corpus.train(**QUICK) == []
    assert one(corpus, "select reason from empty_selections").startswith(reason)


def test_diverged_vectors_are_an_error_and_are_not_stored(topics, monkeypatch):
    monkeypatch.setattr(gensim_engine, "train", lambda *_: np.full((24, 8), np.nan))
    with pytest.raises(CanenError, match="diverged"):
        topics.train(regions="East", **QUICK)
    assert one(topics, "select count(*) from vectors") == 0


def test_an_error_while_streaming_fails_that_model_alone(topics, monkeypatch):
    advance = job.Signals.advance
    calls = iter(range(100))

    def failing(signals, share):
        if share and next(calls) == 0:
            raise OSError("the disk has gone")
        advance(signals, share)

    monkeypatch.setattr(job.Signals, "advance", failing)
    with pytest.raises(CanenError, match=r"(?s)1 model failed.*the disk has gone"):
        topics.train(**QUICK)
    assert len(current(topics)) == 2
    assert len(topics.train(**QUICK)) == 3


def test_a_finished_model_that_could_not_be_stored_is_not_trained_again(
    topics, trained, monkeypatch
):
    def held(*_):
        raise CanenError("held")

    with monkeypatch.context() as patch:
        patch.setattr(job_output, "store", held)
        with pytest.raises(CanenError, match="held"):
            topics.train(regions="East", **QUICK)
    assert current(topics) == []
    assert len(topics.train(regions="East", **QUICK)) == len(trained) == 1
    assert [path.name for path in topics.path.parent.iterdir()] == [topics.path.name]
