import pytest

from canen_db import CanenError
from canen_db.jobs.options import choose_seeds
from tests.making import QUICK, REGIONS, Loader, canen, one, write


def tweets_of(corpus, model):
    """Return the number of tokens of each of a model's tweets, by its stored SQL."""
    sql = one(corpus, "select selection_sql from models where model_id = ?", model.model_id)
    counted = (
        f"select tweet_key, count(*) from ({sql}) join tokens using (tweet_key) "
        "where ? in (region, 'all') group by all"
    )
    return dict(corpus.sql(counted, [model.region]).rows())


def test_a_control_has_its_filters_tokens_to_within_one_tweet_and_is_redrawn_for_each_seed(topics):
    regions = ["East", "all"]
    models = topics.train(
        ["length_q75", "sample(0.3)"], regions=regions, seeds=2, controls=True, **QUICK
    )
    assert [model.is_control for model in models] == [False] * 8 + [True] * 8
    drawn = set()
    for model, control in zip(models[:8], models[8:], strict=True):
        own, its = tweets_of(topics, model), tweets_of(topics, control)
        assert (control.filter, control.seed) == (f"control({model.filter})", model.seed)
        assert (control.n_tweets, control.n_tokens) == (len(its), sum(its.values()))
        assert 0 <= sum(its.values()) - sum(own.values()) < max(its.values())
        # A random sample has about its share of the filter's own tweets.
        share = len(its) / (900 if model.region == "all" else 300)
        assert len(own.keys() & its.keys()) / len(own) == pytest.approx(share, abs=0.15)
        drawn.add(frozenset(its))
    assert len(drawn) == 8


def test_a_control_does_not_depend_on_the_order_of_loading(topics, corpus):
    corpus.ingest(topics.sql("select tweet_id, user_id, region, text from tweets").reverse())
    for own in (topics, corpus):
        own.train("length_q75", region="East", controls=True, **QUICK)
    asked = "select content, selection_sql from models where is_control"
    assert topics.sql(asked).equals(corpus.sql(asked))


def test_filters_of_the_same_tweets_share_a_control_and_asking_again_trains_none(topics, trained):
    for _ in range(2):
        filters = ["length_q75 & last_5_years", "last_5_years & length_q75"]
        assert len(topics.train(filters, region="East", controls=True, **QUICK)) == 4
    assert len(trained) == 2


def test_nearly_everything_and_nothing_have_no_control(topics, capsys):
    filters = ["all_tweets", "cap_1000", "users_over_1000"]
    assert not any(one.is_control for one in topics.train(filters, controls=True, **QUICK))
    assert "keeps over 90% of the tokens: cap_1000." in capsys.readouterr().err
    assert topics.sql("from empty_selections")["filter"].to_list() == ["users_over_1000"] * 3
    topics.train(controls=True, **QUICK)
    assert "all_tweets has no control" in capsys.readouterr().err


def test_pruning_keeps_a_control_only_if_asking_again_would_draw_it(topics, trained):
    topics.train("length_q75", controls=True, **QUICK)
    # Long, so that the filter changes in North. Short, so that in West only its control does.
    Loader(topics)(text=["apple " * 9] + ["pear plum"] * 30, region=["North"] + ["West"] * 30)
    assert topics.prune().select("filter", "region").rows() == [
        ("length_q75", "North"),
        ("control(length_q75)", "North"),
        ("control(length_q75)", "West"),
    ]
    kept = topics.sql("from models where is_control and is_current")
    assert (
        sum(tweets_of(topics, topics.model(kept["model_id"].item())).values())
        == kept["n_tokens"].item()
    )
    topics.train("length_q75", controls=True, **QUICK)
    assert len(trained) == 6 + 3


def test_a_plan_and_the_list_of_studies_count_controls(rated, tmp_path):
    study = write(tmp_path, "s.toml", 'controls = true\nselections = ["cap_1000", "length_q75"]')
    jobs = rated.run(study, plan=True, region="East", **QUICK).jobs
    assert jobs.select("filter", "status").rows()[2:] == [
        ("control(cap_1000)", "too close"),
        ("control(length_q75)", "to train"),
    ]
    rated.run(study, **QUICK)
    counts = "select n_trained, n_controls, n_waiting from studies"
    assert rated.sql(counts).row(0) == (6, 3, 0)
    rated.drop_model(where="is_control and region = 'East'")
    assert rated.sql(counts).row(0) == (6, 2, 1)


def test_the_commands_take_seeds_and_controls(topics, tmp_path):
    how = ["--epochs=2", "--vector-size=8", "--sample=0", "--workers=1"]
    assert canen("train", topics.path, "--filter=length_q75", "--seeds=2", "--controls", *how) == 0
    asked = "select distinct region, seed, is_control from models"
    expected = {(r, seed, side) for r in REGIONS for seed in (0, 1) for side in (False, True)}
    assert set(topics.sql(asked).rows()) == expected
    study = write(tmp_path, "s.toml", 'controls = true\nselections = "last_5_years"')
    assert canen("run", topics.path, study, "--no-controls", "--seed=7", "--seeds=2", *how) == 0
    seeds = "select distinct filter, seed from models where filter like '%years%' order by all"
    assert topics.sql(seeds).rows() == [("last_5_years", 7), ("last_5_years", 8)]


@pytest.mark.parametrize(
    ("seed", "seeds"), [([1, 2], 3), (1, [1, 2]), (None, 0), (None, 101), (None, 1.5), (None, "3")]
)
def test_seeds_that_make_no_sense_are_refused(seed, seeds):
    with pytest.raises(CanenError, match="seed"):
        choose_seeds(seed, seeds)


def test_pruning_remembers_that_a_filter_was_too_close_where_nothing_has_changed(rated):
    rated.train("cap_1000", controls=True, **QUICK)
    Loader(rated)(text=["apple pear"], region=["North"], user=["u1"])
    rated.prune()
    effects = rated.evaluate().effects.filter(task="similarity").drop_nulls("region")
    assert effects["region"].to_list() == ["East", "West"]
    assert effects["reason"].str.contains("too close").all()
