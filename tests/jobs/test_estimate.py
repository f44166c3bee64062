import random
from types import SimpleNamespace

import pytest

from canen_db.engines import gensim_engine
from canen_db.jobs import trial
from tests.contents import leftovers
from tests.making import Loader, canen, one, write


def test_a_plan_gives_each_jobs_true_size_and_stores_no_run(rated, small_study):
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
    assert one(rated, "select count(*) from internal.runs") == len(leftovers(rated.path)) == 0


def test_a_plan_knows_what_is_done_though_it_is_stale(studied, small_study, capsys):
    assert set(studied.run(small_study, plan=True).jobs["status"]) == {"done", "empty"}
    Loader(studied)(text=["apple pear"], region=["North"], user=["u1"])
    assert canen("run", studied.path, small_study, "--plan") == 0
    assert "18 jobs: 13 done, 3 empty, 1 to train, 1 shared." in capsys.readouterr().out


def test_a_plan_says_what_the_memory_allowed_would_refuse(rated, small_study):
    plan = rated.run(small_study, plan=True, memory="1MB")
    assert (set(plan.jobs["status"]), plan.memory) == ({"too large", "empty"}, 0)


def test_the_disk_estimate_is_near_the_files_real_growth(corpus, tmp_path):
    rng = random.Random(0)
    words = ["".join(rng.choices("bdgklmnprt", k=8)) + "o" for _ in range(3000)]
    Loader(corpus)(text=[" ".join(rng.choices(words, k=20)) for _ in range(1500)])
    study = write(tmp_path, "s.toml", 'selections = "all_tweets"\ntestsets = []')
    options = {"vector_size": 1000, "epochs": 1, "workers": 1}
    plan = corpus.run(study, plan=True, **options)
    corpus.prune()
    before = corpus.path.stat().st_size
    corpus.run(study, **options)
    corpus.prune()
    assert plan.model_disk == pytest.approx(corpus.path.stat().st_size - before, rel=0.2)


def test_a_jobs_time_is_what_it_takes_on_a_simulated_clock(rated, small_study, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(trial, "time", SimpleNamespace(perf_counter=lambda: clock.now))

    def engine(streamer, params, seed, threads, advance):
        for _ in range(params.epochs):
            clock.now += streamer.n_tokens / 10_000
            advance(streamer.n_tokens)

    monkeypatch.setattr(gensim_engine, "train", engine)
    jobs = rated.run(small_study, plan=True, workers=1, epochs=700).jobs.filter(status="to train")
    # The trial stops long before the 700th epoch.
    assert clock.now < jobs["seconds"].min() / 2
    assert jobs["seconds"].to_list() == pytest.approx((jobs["n_tokens"] * 700 / 10_000).to_list())
