"""Ctrl-C at the moments when it could leave something behind."""

import shutil
import signal

import pytest

from canen_db.base import interrupts
from canen_db.store import scratch


@pytest.fixture(autouse=True)
def usual_handler():
    """A test run in the background starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_temporary_folder_goes_though_ctrl_c_comes_as_it_is_deleted(tmp_path, monkeypatch):
    delete = shutil.rmtree

    def interrupted(*arguments, **options):
        signal.raise_signal(signal.SIGINT)
        delete(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", interrupted)
        with pytest.raises(KeyboardInterrupt), scratch.folder(tmp_path / "a.duckdb") as folder:
            (folder / "spool").touch()
    assert list(tmp_path.iterdir()) == []


def test_a_handler_that_raises_has_already_put_back_the_usual_one():
    handlers = []

    def react():
        handlers.append(signal.getsignal(signal.SIGINT))

    with pytest.raises(KeyboardInterrupt), interrupts.caught(react):
        signal.raise_signal(signal.SIGINT)
    assert handlers == [signal.default_int_handler]
