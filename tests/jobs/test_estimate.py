import pytest

from canen_db.cli import main
from canen_db.jobs import estimate
from canen_db.jobs.trial import Trial
from tests.contents import leftovers
from tests.making import Loader, one


def test_a_plan_gives_each_jobs_true_size_and_stores_no_run(rated, studied, small_study):
    plan = rated.run(small_study, plan=True, workers=1)
    by_filter = ["to train", "shared", "empty", "to train", "to train", "to train"]
    assert plan.jobs["status"].to_list() == [status for status in by_filter for _ in range(3)]
    for filter, region, n_tweets, n_tokens in plan.jobs.select(
        "filter", "region", "n_tweets", "n_tokens"
    ).rows():
        # Every word of these tweets is a token.
        texts = rated.select(filter).pl().filter(region=region)["text"]
        assert (n_tweets, n_tokens) == (len(texts), sum(len(text.split()) for text in texts))
    assert plan.seconds > plan.jobs["seconds"].sum() > 0
    assert plan.memory == plan.jobs["memory"].max()
    n_words = one(studied, "select sum(vocab_size) from internal.embeddings")
    assert plan.model_disk == pytest.approx(float(n_words) * (4 * 8 + 20), rel=0.02)
    assert one(rated, "select count(*) from internal.runs") == len(leftovers(rated.path)) == 0


def test_a_plan_knows_what_is_done_though_it_is_stale(studied, small_study, capsys):
    assert set(studied.run(small_study, plan=True).jobs["status"]) == {"done", "empty"}
    Loader(studied)(text=["apple pear"], region=["North"], user=["u1"])
    with pytest.raises(SystemExit, match="0"):
        main(["run", str(studied.path), str(small_study), "--plan"])
    assert "18 jobs: 13 done, 3 empty, 1 to train, 1 shared." in capsys.readouterr().out


def test_a_plan_says_what_the_memory_allowed_would_refuse(rated, small_study):
    plan = rated.run(small_study, plan=True, memory="1MB")
    assert (set(plan.jobs["status"]), plan.memory) == ({"too large", "empty"}, 0)


def test_a_jobs_time_is_its_size_at_the_measured_speed(rated, small_study, monkeypatch):
    monkeypatch.setattr(estimate, "try_out", lambda _: Trial(before=0.5, an_epoch=2))
    jobs = rated.run(small_study, plan=True, workers=1, epochs=7).jobs.filter(status="to train")
    assert jobs["seconds"].to_list() == (jobs["n_tokens"] * (0.5 + 7 * 2)).to_list()
