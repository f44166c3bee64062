"""Files and folders that cannot be written get a message that says so."""

import shutil
import subprocess

import pytest

from tests.making import write
from tests.processes import CANEN, as_ordinary_user
from tests.upgrades.reading import edit

pytestmark = pytest.mark.slow


def run(*arguments):
    return subprocess.run([*as_ordinary_user(), *CANEN, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("what", ["file", "folder"])
def test_an_older_file_that_cannot_be_upgraded_is_explained_and_unchanged(old, format_1, what):
    (old if what == "file" else old.parent).chmod(0o555)
    ended = run("sql", old, "from models")
    assert ended.returncode == 1
    assert "written by canen-db 0.1.0, and must be upgraded" in ended.stderr
    assert f"the {what} " in ended.stderr
    assert old.read_bytes() == format_1.read_bytes()


def test_an_older_file_whose_views_are_ours_can_be_read_as_it_is(topics):
    edit(topics.path, "update internal.canen_db set built_in_version = '0.1.9'")
    topics.path.chmod(0o444)
    assert (
        run("sql", topics.path, "select count(*) from tweets", "--csv").stdout.split()[1] == "900"
    )


def test_writing_into_a_read_only_folder_is_explained(topics, tmp_path):
    (locked := tmp_path / "locked").mkdir()
    inside = shutil.copy(topics.path, locked / "inside.duckdb")
    locked.chmod(0o555)
    for arguments in (
        ["export", "tweets", topics.path, locked / "tweets.csv"],
        ["report", topics.path, "-o", locked / "page.html"],
        ["report", topics.path, "--for-paper", locked / "paper"],
        ["ingest", locked / "new.duckdb", write(tmp_path, "t.csv", "text\nhello\n")],
        ["train", inside],
        ["prune", inside],
        ["demo", locked / "demo"],
    ):
        ended = run(*arguments)
        assert (ended.returncode, "Errno" in ended.stderr) == (1, False), ended.stderr
        assert f"the folder {locked} is read-only" in ended.stderr, arguments
