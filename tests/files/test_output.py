"""What a killed export leaves behind."""

import signal
import subprocess
import sys

import polars as pl
import pytest

KILLED = """
import os, pathlib, signal, sys
from canen_db.files import output
with output.written(pathlib.Path(sys.argv[1])) as file:
    file.write(b"half")
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.slow
@pytest.mark.parametrize("next_command", ["export", "ingest"])
def test_the_next_command_to_write_in_the_folder_deletes_the_draft(topics, tmp_path, next_command):
    ended = subprocess.run([sys.executable, "-c", KILLED, tmp_path / "killed.csv"])
    assert ended.returncode == -signal.SIGKILL
    assert len(list(tmp_path.iterdir())) == 2
    if next_command == "export":
        topics.export_tweets(tmp_path / "other.csv")
    else:
        topics.ingest(pl.DataFrame({"text": ["cat"]}))
    assert {path.name for path in tmp_path.iterdir()} - {"other.csv"} == {topics.path.name}
