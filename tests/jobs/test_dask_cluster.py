"""A study on a real Dask scheduler and worker processes, on this machine's loopback address."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import pytest

from canen_db import CanenError
from canen_db.base.console import Console
from canen_db.jobs import dispatch
from canen_db.jobs.resources import Resources
from tests.contents import contents, leftovers
from tests.making import QUICK, write
from tests.processes import Command, eventually, run_or_die

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
cluster = pytest.importorskip("canen_db.jobs.dask_cluster")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals"),
]

LOCAL = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
# As on another machine, neither the database nor the folders beside it can be opened.
ELSEWHERE = """
import sys

def refuse(event, arguments):
    if event == "open" and ".duckdb" in str(arguments[0]):
        raise PermissionError(arguments[0])

sys.addaudithook(refuse)
"""


class Dask:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port=0", f"--scheduler-file={file}")
        eventually(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def _start(self, *arguments):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *LOCAL],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            stderr=self._stack.enter_context((self.folder / "log").open("a")),
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def have_workers(self, n):
        preload = write(self.folder, "elsewhere.py", ELSEWHERE)
        options = ["--nthreads=1", "--no-nanny", f"--preload={preload}", "--local-directory=."]
        for _ in range(n - len(self.client.nthreads())):
            self._start("worker", self.address, *options)
        self.client.wait_for_workers(n, timeout=120)

    def job_folders(self):
        homes = self.client.run(lambda dask_worker: dask_worker.local_directory).values()
        return [folder for home in homes for folder in (self.folder / home).glob("canen-*")]

    def n_busy(self):
        return sum(self.client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


@pytest.fixture(scope="module")
def running_dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(tmp_path_factory.mktemp("dask"), stack)


@pytest.fixture
def dask(running_dask):
    running_dask.have_workers(2)
    return running_dask


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(
    rated, small_study, whole, dask, monkeypatch, tmp_path, capsys
):
    (lives := tmp_path / "lives").mkdir()
    write(lives, "only", "")
    monkeypatch.setattr(dispatch, "run", partial(run_or_die, "length_q50 in North", lives))
    monkeypatch.setattr("canen_db.spool.reader._TWEETS_PER_CHUNK", 100)
    rated.run(small_study, scheduler=dask.address)
    assert capsys.readouterr().err.count("Lost the worker") == 1
    assert len(dask.client.nthreads()) == 1
    assert contents(rated.path) == whole
    assert leftovers(rated.path) == []
    eventually(lambda: not dask.job_folders())


def test_a_worker_that_lost_a_job_gets_no_other_until_it_is_heard_from(dask):
    (address, pid), (other, _) = dask.client.run(os.getpid).items()
    with cluster.Cluster(Resources(None, 1, None, dask.address), Console()) as found:
        silent = psutil.Process(pid)
        silent.suspend()
        try:
            # By the second heartbeat of the other, any that was on its way has arrived.
            for _ in range(2):
                found.suspend(other)
                eventually(lambda: other in [worker.name for worker in found.workers()])
            found.suspend(address)
            assert address in found.scheduler_info(refresh=True)
            assert [worker.name for worker in found.workers()] == [other]
        finally:
            silent.resume()
        eventually(lambda: len(found.workers()) == 2)


def test_a_workers_failures_and_reasons_come_back(rated, dask):
    with pytest.raises(CanenError, match=r"1 model failed.*\nall_tweets in East: .*diverged"):
        rated.train(region="East", scheduler=dask.address, **QUICK | {"alpha": 1, "negative": 500})
    assert rated.train(region="East", scheduler=dask.address, min_count=10**6, **QUICK) == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_no_job_or_spool_outlives_its_coordinator(rated, small_study, dask, tmp_path, number):
    endless = ["--epochs=100000", "--negative=1000", f"--scheduler={dask.address}"]
    with Command(["run", rated.path, small_study, *endless], tmp_path / "log") as command:
        signals = lambda: tmp_path.glob("*.tmp-*/*/*.signals")  # noqa: E731
        eventually(lambda: sum(any(path.read_bytes()) for path in signals()) == 2)
        assert len(dask.job_folders()) == dask.n_busy() == 2
        os.kill(command.pid, number)
        assert command.status() == (130 if number == signal.SIGINT else -number)
    eventually(lambda: not dask.job_folders() and not dask.n_busy())
    assert "Traceback" not in command.log.read_text()


def test_workers_with_another_version_are_refused(rated, dask, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "99")
    with pytest.raises(CanenError, match=r"No Dask worker can train.*need canen-db 99"):
        rated.train(scheduler=dask.address, **QUICK)


def test_a_scheduler_that_dies_or_is_not_there_is_explained(
    rated, small_study, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 1)
    with ExitStack() as stack:
        own, log = Dask(tmp_path, stack), tmp_path / "canen.log"
        with Command(
            ["run", rated.path, small_study, f"--scheduler={own.address}"], log
        ) as command:
            eventually(lambda: log.exists() and "no workers. Waiting" in log.read_text())
            own.client.close()
            own.scheduler.kill()
            assert command.status() == 1
        assert "Lost the Dask scheduler" in log.read_text()
        assert "Traceback" not in log.read_text()
        with pytest.raises(CanenError, match="No Dask scheduler answers"):
            rated.run(small_study, scheduler=own.address)
