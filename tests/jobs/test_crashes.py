"""A command that is killed, interrupted or out of room does no harm, and can be run again."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import polars as pl
import psutil
import pytest

from canen_db import CanenError, Corpus
from canen_db.jobs import dispatch
from tests.contents import assert_sound, contents, leftovers
from tests.making import add_topic_testsets, one, topic_tweets, write
from tests.processes import STAGES, Command, eventually, is_gone, run_or_die, with_own_mounts

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals"),
]

N_JOBS = 12
ENDLESS = ["--epochs=100000", "--negative=1000"]


@pytest.fixture(scope="module")
def start(blank, tmp_path_factory):
    """A database with test sets and no tweets, beside a file of tweets."""
    folder = tmp_path_factory.mktemp("start")
    corpus = Corpus(shutil.copy(blank, folder / "start.duckdb"))
    add_topic_testsets(corpus, folder)
    pl.DataFrame(topic_tweets()).write_csv(folder / "tweets.csv")
    return corpus.path


@pytest.fixture(scope="module")
def commands(start, small_study):
    """The command that reaches a stage."""
    return lambda db, stage: (
        ["ingest", db, start.with_name("tweets.csv")]
        if stage == "ingest"
        else ["run", db, small_study, "--workers=1"]
    )


@pytest.fixture(scope="module")
def unbroken(start, commands):
    """The rows of an unbroken run, and how long each stage took, so that all of it can be hit."""
    db, seconds = shutil.copy(start, start.with_name("unbroken.duckdb")), {}
    for stage in ("ingest", "evaluation"):
        with Command(commands(db, stage), db.with_suffix(".log")) as command:
            seconds |= dict(command.stages())
            assert command.status() == 0
    assert seconds.keys() == STAGES.keys()
    return contents(db), seconds


@pytest.mark.parametrize(
    ("number", "seed"), [(signal.SIGKILL, 0), (signal.SIGKILL, 1), (signal.SIGINT, 2)]
)
def test_a_command_stopped_at_any_moment_goes_on_to_the_same_rows(
    start, commands, unbroken, tmp_path, number, seed
):
    (whole, seconds), rng, n_stops = unbroken, random.Random(seed), 3
    db, log = shutil.copy(start, tmp_path / "broken.duckdb"), tmp_path / "log"
    for stage in STAGES:
        before = contents(db)
        for _ in range(n_stops):
            # What is stored stays, so together the stops of a stage cover about all of it.
            share = rng.random() * (1 if stage == "ingest" else 0.6)
            if stage == "training" and len(before["embeddings"]) == N_JOBS:
                break
            with Command(commands(db, stage), log, last_stage=stage) as command:
                command.wait_for(stage)
                time.sleep(share * seconds[stage])
                os.killpg(command.pid, number)
                assert command.status() == (130 if number == signal.SIGINT else -number)
            assert_sound(db, whole)
            assert number == signal.SIGKILL or not [n for n in leftovers(db) if ".tmp-" in n]
            after = contents(db)
            assert all(before[name] <= after[name] for name in before if name != "change_scores")
            before = after
        if stage in ("ingest", "evaluation"):
            with Command(commands(db, stage), log) as command:
                assert command.status() == 0
    assert contents(db) == whole
    assert leftovers(db) == []
    assert "Traceback" not in log.read_text()
    assert N_JOBS <= log.read_text().count("<job>") <= N_JOBS + n_stops


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_no_worker_outlives_its_coordinator(rated, small_study, whole, tmp_path, number):
    arguments = ["run", rated.path, small_study, "--workers=2", *ENDLESS]
    with Command(arguments, tmp_path / "log") as command:
        signals = lambda: tmp_path.glob("*.tmp-*/*/*.signals")  # noqa: E731
        eventually(lambda: sum(any(path.read_bytes()) for path in signals()) == 2)
        family = psutil.Process(command.pid).children(recursive=True)
        assert len(family) >= 2
        os.kill(command.pid, number)
        eventually(lambda: all(map(is_gone, family)))
    rated.run(small_study, workers=1)
    assert contents(rated.path)["embeddings"] == whole["embeddings"]
    assert leftovers(rated.path) == []


def dying(monkeypatch, folder, times):
    (lives := folder / "lives").mkdir()
    for life in range(times):
        write(lives, str(life), "")
    monkeypatch.setattr(dispatch, "run", partial(run_or_die, "length_q50 in North", lives))


def test_the_job_of_a_killed_worker_starts_again(
    rated, small_study, whole, monkeypatch, tmp_path, capsys
):
    dying(monkeypatch, tmp_path, times=1)
    rated.run(small_study, workers=2)
    assert capsys.readouterr().err.count("Lost the worker") == 1
    assert contents(rated.path) == whole
    assert leftovers(rated.path) == []


def test_a_job_that_kills_every_worker_fails_alone(
    rated, small_study, whole, monkeypatch, tmp_path
):
    dying(monkeypatch, tmp_path, times=dispatch.MAX_ATTEMPTS)
    with pytest.raises(CanenError, match=r"1 model failed.*\nlength_q50 in North: Its worker died"):
        rated.run(small_study, workers=2)
    assert one(rated, "select count(*) from internal.embeddings") == N_JOBS - 1
    rated.run(small_study, workers=1)
    assert contents(rated.path)["vectors"] == whole["vectors"]


def test_a_full_disk_is_explained_at_every_stage_and_loses_nothing(
    start, small_study, unbroken, tmp_path
):
    (disk := tmp_path / "disk").mkdir()
    arguments = [disk, start, small_study, start.with_name("unbroken.duckdb")]
    filling = [*with_own_mounts(disk), sys.executable, "-m", "tests.jobs.full_disk", *arguments]
    ended = subprocess.run(filling, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr[-3000:]
    assert set(ended.stdout.split()) == STAGES.keys()
