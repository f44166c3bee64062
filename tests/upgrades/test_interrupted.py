"""An upgrade happens whole or not at all."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from canen_db import Corpus
from tests.making import one
from tests.processes import with_own_mounts
from tests.upgrades.reading import catalogue, public_relations, stored_tables

pytestmark = pytest.mark.slow

PROGRAM = [sys.executable, "-m", "tests.upgrades.interrupting"]
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("step", ["_install", "upgrade", "commit"])
def test_a_kill_leaves_the_old_file_or_the_new_one(old, format_1, upgraded_file, step):
    ended = subprocess.run([*PROGRAM, "kill_after", step, old], cwd=ROOT)
    assert ended.returncode == -signal.SIGKILL
    expected = upgraded_file if step == "commit" else format_1
    assert (catalogue(old), stored_tables(old)) == (catalogue(expected), stored_tables(expected))
    Corpus(old)
    assert public_relations(old) == public_relations(upgraded_file)


def test_a_full_disk_leaves_the_old_file(format_1, upgraded, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    command = [*with_own_mounts(disk), *PROGRAM, "fill_up", disk, format_1]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr[-3000:]
    n_failures, n_current = map(int, ended.stdout.split())
    assert n_failures > 1
    assert n_current == one(upgraded, "select count(*) from models where is_current")
