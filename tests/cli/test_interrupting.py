import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.making import one

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a POSIX terminal does"),
]

# Only once, so that a command that loses it runs to its end.
WHILE_PANDAS_LOADS = """
import signal, sys
from canen_db.cli import main

class Interrupter:
    def find_spec(self, name, *_):
        if name == "pandas.core.frame":
            sys.meta_path.remove(self)
            print("<Ctrl-C>", file=sys.stderr)
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupter())
main()
"""


def has_progress(folder):
    signals = folder.glob("*.tmp-*/*/*.signals")
    return any(np.frombuffer(path.read_bytes()[:8]).any() for path in signals)


@pytest.mark.parametrize("options", [["--workers", "1", "--threads", "2"], ["--workers", "2"]])
def test_ctrl_c_stops_the_fast_engine_within_an_epoch_and_leaves_nothing(topics, options):
    # This would take days.
    endless = [
        "--epochs",
        "100000",
        "--negative",
        "10000",
        "--vector-size",
        "1000",
        "--sample",
        "0",
    ]
    canen = [sys.executable, "-c", "from canen_db.cli import main; main()"]
    with subprocess.Popen(
        [*canen, "train", topics.path, "--engine", "fast", *endless, *options],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while process.poll() is None and not has_progress(topics.path.parent):
                time.sleep(0.05)
            os.killpg(process.pid, signal.SIGINT)
            _, said = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 130, said
    assert "Traceback" not in said
    assert list(topics.path.parent.iterdir()) == [topics.path]
    assert one(topics, "select count(*) from vectors") == 0


def test_ctrl_c_is_not_lost_while_a_library_imports_pandas(topics):
    command = [sys.executable, "-c", WHILE_PANDAS_LOADS, "train", topics.path, "--workers=1"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "<Ctrl-C>" in ended.stderr
    assert ended.returncode == 130, ended.stderr
    assert "Traceback" not in ended.stderr
