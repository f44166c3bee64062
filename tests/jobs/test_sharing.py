"""A study shares its file with readers, with a client that holds it, and with other studies."""

import json
import os
import subprocess
import threading
import time
from contextlib import ExitStack

import pytest

from canen_db.engines import gensim_engine
from canen_db.jobs import batch
from canen_db.jobs.pending_models import PendingModels
from canen_db.store import database
from tests.contents import contents, leftovers
from tests.making import QUICK, one
from tests.processes import CANEN, Command, eventually, held_by_another_process

pytestmark = pytest.mark.slow


def test_another_process_can_query_a_study_that_is_training(rated, small_study, monkeypatch):
    engine, started, answers = gensim_engine.train, [], []

    def asking_in_the_fifth(*arguments):
        started.append(1)
        if len(started) == 5:
            eventually(lambda: len(list(rated.path.parent.glob("*.finished/*"))) == 1)
            asked = [*CANEN, "sql", rated.path, "select n_trained, n_empty from studies", "--json"]
            answers.extend(json.loads(subprocess.check_output(asked)))
        return engine(*arguments)

    monkeypatch.setattr(gensim_engine, "train", asking_in_the_fifth)
    rated.run(small_study, workers=1)
    # The three largest are all_tweets, and answer cap_1000 too.
    assert answers == [{"n_trained": 3 + 3 + 1, "n_empty": 3}]


def test_a_client_that_holds_the_file_past_the_timeout_costs_no_model(
    rated, small_study, whole, trained, monkeypatch, capsys
):
    monkeypatch.setattr(database, "_DEFAULT_LOCK_TIMEOUT", 0)
    for name in ("LOCK_TIMEOUT", "READ_TIMEOUT", "WARNING_AFTER"):
        monkeypatch.setattr(batch, f"_{name}_SECONDS", 0)
    run, held, pending = batch.Batch.run, ExitStack(), []

    def let_go_when_all_is_trained():
        with held:
            eventually(lambda: len(PendingModels(rated._db).finished()) == 12)
            # No claim stays open, however many models wait.
            eventually(lambda: not list(PendingModels(rated._db).folder.glob("*.claim")))
            time.sleep(0.5)
            pending.extend(PendingModels(rated._db).folder.iterdir())

    def run_while_held(*arguments):
        held.enter_context(held_by_another_process(rated.path))
        threading.Thread(target=let_go_when_all_is_trained).start()
        run(*arguments)

    monkeypatch.setattr(batch.Batch, "run", run_while_held)
    rated.run(small_study, workers=1)
    assert len(pending) == len(trained) == 12
    assert "Training goes on" in capsys.readouterr().err
    assert contents(rated.path) == whole


@pytest.mark.skipif(os.name != "posix", reason="forks")
def test_two_studies_started_together_store_each_model_once(rated, small_study, whole, tmp_path):
    arguments = ["run", rated.path, small_study, "--workers=1"]
    with Command(arguments, tmp_path / "a") as a, Command(arguments, tmp_path / "b") as b:
        assert (a.status(), b.status()) == (0, 0), a.log.read_text() + b.log.read_text()
    assert contents(rated.path) == whole
    assert one(rated, "select count(*) from study_models") == 18
    assert leftovers(rated.path) == []


def test_a_model_that_another_program_is_training_is_waited_for_and_not_trained(
    rated, tmp_path, monkeypatch
):
    engine, log = gensim_engine.train, tmp_path / "log"
    options = [f"--{name.replace('_', '-')}={value}" for name, value in QUICK.items()]
    with ExitStack() as stack:
        others = []

        def train_once_the_other_waits(*arguments):
            asked = ["train", rated.path, "--region=East", *options]
            others.append(stack.enter_context(Command(asked, log)))
            eventually(lambda: log.exists() and "Sharing the work" in log.read_text())
            return engine(*arguments)

        monkeypatch.setattr(gensim_engine, "train", train_once_the_other_waits)
        (model,) = rated.train(region="East", **QUICK)
        assert others[0].status() == 0
    assert (model.model_id, one(rated, "select count(*) from models")) == (1, 1)
    assert "<job>" not in log.read_text()
