"""Ctrl-C at the moments when it could leave something behind."""

import shutil
import signal

import pytest

from canen_db.base import interrupts
from canen_db.store import scratch


@pytest.fixture(autouse=True)
def default_handler():
    """A test run in the background starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_temporary_folder_is_deleted_despite_ctrl_c_during_the_deletion(tmp_path, monkeypatch):
    delete = shutil.rmtree

    def interrupted(*arguments, **options):
        signal.raise_signal(signal.SIGINT)
        delete(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", interrupted)
        with pytest.raises(KeyboardInterrupt), scratch.folder(tmp_path / "a.duckdb") as folder:
            (folder / "spool").touch()
    assert list(tmp_path.iterdir()) == []


def test_the_default_handler_is_restored_before_the_interrupt_is_raised():
    handlers = []

    def on_interrupt():
        handlers.append(signal.getsignal(signal.SIGINT))

    with pytest.raises(KeyboardInterrupt), interrupts.caught(on_interrupt):
        signal.raise_signal(signal.SIGINT)
    assert handlers == [signal.default_int_handler]
