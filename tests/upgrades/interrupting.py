"""Upgrade a database in a process of its own that is killed, or whose disk is too small."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from canen_db import Corpus, installing
from canen_db.store import database
from canen_db.store.disk import DiskFull
from tests.upgrades.reading import catalogue, stored_tables


def kill_after(step, path):
    """Die after a step of `installing`, or after the commit and before the file is closed."""

    def then_die(work):
        def dying(*arguments, **options):
            work(*arguments, **options)
            os.kill(os.getpid(), signal.SIGKILL)

        return dying

    if step == "commit":
        database.Connection.commit = then_die(database.Connection.commit)
    else:
        setattr(installing, step, then_die(getattr(installing, step)))
    Corpus(path)


def fill_up(disk, original):
    """Give the upgrade more and more room, and print how often it had too little."""
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk], check=True)
    whole, n_failures = (catalogue(original), stored_tables(original)), 0
    path = Path(shutil.copy(original, Path(disk) / "full.duckdb"))
    for room in (0, *(2**power for power in range(14, 30, 2))):
        size = shutil.disk_usage(disk).used + room
        subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)
        try:
            Corpus(path, quiet=True)
            break
        except DiskFull:
            n_failures += 1
            assert (catalogue(path), stored_tables(path)) == whole
    subprocess.run(["mount", "-o", "remount,size=1g", disk], check=True)
    print(n_failures, len(Corpus(path).sql("from models where is_current")))


if __name__ == "__main__":
    {"kill_after": kill_after, "fill_up": fill_up}[sys.argv[1]](*sys.argv[2:])
