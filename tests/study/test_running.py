import re

import pytest

from canen_db import CanenError
from canen_db.engines import gensim_engine
from tests.contents import contents
from tests.making import QUICK, SMALL_STUDY, Loader, canen, one, write

FILTERS = ["all_tweets", "cap_1000", "users_over_1000", "length_q50", "last_5_years"]


def test_a_study_stores_what_train_and_evaluate_would(rated, whole):
    rated.train([*FILTERS, "length_q50 & last_5_years"], **QUICK)
    rated.evaluate()
    assert contents(rated.path) == whole


def test_a_second_run_trains_nothing_and_changes_nothing(studied, small_study, whole, trained):
    results = studied.run(small_study, workers=1)
    assert (trained, contents(studied.path)) == ([], whole)
    assert results.scores.equals(studied.sql("from study_scores"))
    assert results.models["status"].to_list() == ["trained"] * 6 + ["empty"] * 3 + ["trained"] * 9


def test_after_new_tweets_only_the_selections_that_have_them_train(studied, small_study, trained):
    before = studied.sql("from study_models")
    # Short and undated, so that it is neither in length_q50 nor in last_5_years.
    Loader(studied)(text=["apple pear"], region=["North"], user=["u1"])
    assert one(studied, "select n_waiting from studies") == 18
    assert one(studied, "select count(score) from study_scores") == 0
    after = studied.run(small_study, workers=1).models
    renewed = after.filter(after["model_id"] != before["model_id"]).select("filter", "region")
    assert renewed.rows() == [("all_tweets", "North"), ("cap_1000", "North")]
    assert len(trained) == 1


def test_an_empty_selection_is_printed_as_empty_and_has_no_score(studied, small_study, capsys):
    assert canen("run", studied.path, small_study, "--focus=East") == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines() if "_over_" in line]
    assert " ".join(lines[0]) == "users_over_1000 East, North, West"
    assert lines[1:] == [["users_over_1000"] + ["empty"] * n_columns for n_columns in (4, 6)]
    scores = studied.sql("from study_scores where filter = 'users_over_1000'")
    assert (set(scores["status"]), set(scores["score"])) == ({"empty"}, {None})


def test_a_failed_job_is_listed_after_the_rest_is_scored(rated, small_study, monkeypatch, capsys):
    engine, calls = gensim_engine.train, iter(range(100))
    monkeypatch.setattr(gensim_engine, "train", lambda *a: engine(*a) if next(calls) else 1 / 0)
    assert canen("run", rated.path, small_study, "--workers=1") == 1
    printed, said = capsys.readouterr()
    # The first job is the largest, which two selections share.
    region = one(rated, "select distinct region from study_models where status = 'waiting'")
    assert said.splitlines()[-3:] == [
        "Error: 2 models failed. Any others are stored.",
        f"all_tweets in {region}: ZeroDivisionError: division by zero",
        f"cap_1000 in {region}: ZeroDivisionError: division by zero",
    ]
    assert "waiting" in printed
    assert one(rated, "select count(*) from similarity_scores") == 15 - 2
    mean = "select distinct status from study_scores where filter = 'all_tweets' and region is null"
    assert one(rated, mean) == "waiting"


def test_tweets_that_arrive_during_a_study_are_not_passed_over(rated, small_study, monkeypatch):
    engine, calls = gensim_engine.train, iter(range(100))

    def loading_in_the_first(*arguments):
        if not next(calls):
            Loader(rated)(text=["apple pear"], region=["North"])
        return engine(*arguments)

    monkeypatch.setattr(gensim_engine, "train", loading_in_the_first)
    with pytest.raises(CanenError, match="changed while the study ran") as raised:
        rated.run(small_study, workers=1)
    assert raised.value.results.scores["score"].count() == 0


def test_options_override_the_file_and_leave_the_rest_of_it(rated, small_study):
    options = ["--filter=cap(9)", "--region=West", "--seed=7", "--window=2", "--profile=raw"]
    assert canen("run", rated.path, small_study, *options, "--testset=pairs", "--as-typed") == 0
    found = rated.sql("select filter, region, seed, profile, settings from models").rows()
    assert found == [("cap(9)", "West", 7, "raw", "vector_size=8, window=2, sample=0.0, epochs=2")]
    assert one(rated, "select lookup from similarity_scores") == "as typed"


def test_each_seed_that_is_given_is_trained_and_a_log_counts_the_jobs(rated, small_study, capsys):
    options = ["--filter=all_tweets", "--seed=4", "--seed=2", "--workers=1"]
    assert canen("run", rated.path, small_study, *options) == 0
    assert rated.sql("from models")["seed"].to_list() == [4, 4, 4, 2, 2, 2]
    assert re.findall(r"Stored .* \((\d) of 6", capsys.readouterr().err) == list("123456")


def test_a_score_on_less_than_half_of_a_test_set_is_marked(rated, small_study, tmp_path, capsys):
    known = "rain fog 3\nrain pear 1\nharp drum 2\n"
    rated.add_testset(
        "thin", write(tmp_path, "t", known + "a b 1\nc d 2\ne f 3\ng h 4"), kind="similarity"
    )
    for testset, n_marked in (("pairs", 0), ("thin", 4)):
        canen(
            "run",
            rated.path,
            small_study,
            "--filter=all_tweets",
            f"--testset={testset}",
            "--workers=1",
        )
        assert capsys.readouterr().out.count("~") == n_marked


def test_a_study_of_fewer_regions_compares_only_those(studied, tmp_path, trained):
    two = write(tmp_path, "two.toml", 'regions = ["West", "East"]\nfocus = "East"' + SMALL_STUDY)
    scores = studied.run(two).scores.filter(task="change", filter="all_tweets", region="East")
    assert scores["metric"].to_list() == [
        "East vs West",
        "avg",
        "frequency",
        "neighbours",
        "pair_mean",
    ]
    # With two regions, the paper's three metrics are one.
    assert (scores["score"][[0, 1, 4]].n_unique(), scores["score"].null_count()) == (1, 0)
    assert trained == []
    controls = "from change_by_filter where filter = 'all_tweets' and focus = 'East'"
    assert studied.sql(controls)["controls"].to_list() == ["North, West", "West"]
    studied.drop_study("two")
    assert studied.sql(controls)["controls"].to_list() == ["North, West"]
    assert studied.list_studies()["study"].to_list() == ["small"]


def test_a_study_is_kept_as_last_run_for_each_set_of_parameters(studied, small_study, capsys):
    studied.run(small_study, filters="length_q50")
    assert "leaves out 15 models that 'small' had" in capsys.readouterr().err
    studied.run(small_study, filters=["all_tweets", "cap_1000"], region="East", epochs=1)
    assert studied.list_studies()["n_trained"].to_list() == [2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"focus": "Eastt"}, "Did you mean 'East'"),
        ({"focus": "East", "region": "West"}, "The focus must be in the study"),
        ({"testsets": "pair"}, "Did you mean 'pairs'"),
        ({"filters": "cap_10"}, "Did you mean 'cap_100'"),
        ({"epocs": 1}, "Did you mean 'epochs'"),
        ({"memory": "8"}, "not a size such as 8GB"),
    ],
)
def test_a_mistake_shows_before_any_work(rated, small_study, options, message):
    with pytest.raises(CanenError, match=message):
        rated.run(small_study, **options)
    assert one(rated, "select (select count(*) from tokens) + (select count(*) from studies)") == 0


def test_a_model_that_needs_more_than_the_memory_allowed_is_refused(rated, trained):
    with pytest.raises(CanenError, match=r"East: It needs about \d+ MB. Allow more with memory="):
        rated.train(region="East", memory="10MB", **QUICK)
    assert trained == []
    assert len(rated.train(region="East", memory="1 GiB", **QUICK)) == 1
