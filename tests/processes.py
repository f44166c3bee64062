"""Other processes for tests: commands to kill, workers that die, and clients that hold a file."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from canen_db.cli import main
from canen_db.evaluate import evaluation
from canen_db.evaluate.tasks import loop
from canen_db.ingest import load
from canen_db.jobs import batch, job
from canen_db.text import tokens

CANEN = [sys.executable, "-c", "from canen_db.cli import main; main()"]
STAGES = {
    "ingest": (load, "load"),
    "tokenising": (tokens, "update"),
    "training": (batch.Batch, "run"),
    "evaluation": (evaluation, "score"),
}

_HOLD = "import duckdb, sys; con = duckdb.connect(sys.argv[1]); print(flush=True); input()"
_HEAVY = ["study.running", "jobs.estimate", "engines.gensim_engine", "cli.commands"]


@contextmanager
def held_by_another_process(path):
    command = [sys.executable, "-c", _HOLD, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline(), "the other process could not open the file"
            yield holder
        finally:
            holder.kill()


def with_own_mounts(folder):
    """Return the start of a command whose process may mount a small disk, or skip the test."""
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    trial = [*own_mounts, "mount", "-t", "tmpfs", "tmpfs", folder]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("this system does not let a test mount a small disk of its own")
    return own_mounts


def as_ordinary_user():
    """Return the start of a command whose process must respect files' permissions, even as root."""
    if os.geteuid() != 0:
        return []
    if not shutil.which("setpriv"):
        pytest.skip("root can write anywhere, and setpriv is not there to take that away")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


def eventually(condition):
    """Wait for something to be so. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


class Command:
    """`canen` in a process of its own, forked from one that has made the slow imports.

    It tells when each stage begins and ends, and will not go past the end of `last_stage`.
    """

    def __init__(self, arguments, log, last_stage=None):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([__name__, *(f"canen_db.{name}" for name in _HEAVY)])
        self.log = log
        self._news, theirs = context.Pipe(duplex=False)
        arguments = list(map(str, arguments))
        self._process = context.Process(target=_canen, args=(arguments, log, theirs, last_stage))
        self._process.start()
        self.pid = self._process.pid
        theirs.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.join()

    def stages(self):
        """Yield each stage as it begins, with no seconds, and as it ends, with its seconds."""
        with suppress(EOFError):
            while True:
                yield self._news.recv()

    def wait_for(self, stage):
        assert (stage, None) in self.stages(), self.log.read_text()

    def status(self):
        self._process.join(120)
        return self._process.exitcode


def _canen(arguments, log, news, last_stage):
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(output, stream)
    take_small_steps()

    def announced(stage, work):
        def announcing(*arguments):
            news.send((stage, None))
            started = time.monotonic()
            result = work(*arguments)
            news.send((stage, time.monotonic() - started))
            while stage == last_stage:
                time.sleep(0.01)
            return result

        return announcing

    for stage, (owner, name) in STAGES.items():
        setattr(owner, name, announced(stage, getattr(owner, name)))
    reset = job.Signals.reset
    job.Signals.reset = lambda signals: (os.write(output, b"<job>\n"), reset(signals))
    main(arguments)


def take_small_steps():
    """Store in several transactions what a small corpus would store in one."""
    tokens.TWEETS_PER_BATCH = 300
    loop.SECONDS_PER_BATCH = 0.02


def run_or_die(label, lives, one):
    """Run a job. If it has this label and a file is left in `lives`, take one and be killed."""
    if one.label == label and (life := next(lives.iterdir(), None)):
        life.unlink()
        job.Signals.advance = lambda _, share: share and os.kill(os.getpid(), signal.SIGKILL)
    return job.run(one)
