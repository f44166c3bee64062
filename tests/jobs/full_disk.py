"""Run a study on a disk that fills up within each stage, and print the stages that it stopped.

This needs the right to mount, so it is a program of its own.
"""

import random
import shutil
import subprocess
import sys
from pathlib import Path

from canen_db import Corpus
from canen_db.store.disk import DiskFull
from tests.contents import assert_sound, contents, leftovers
from tests.processes import STAGES, take_small_steps

PAGE = 4096


def leave_room(disk, n_bytes):
    size = shutil.disk_usage(disk).used + n_bytes
    subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)


def filling_up(disk, room, work):
    def with_little_room(*arguments):
        leave_room(disk, room)
        return work(*arguments)

    return with_little_room


def main(disk, start, study, unbroken):
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk], check=True)
    take_small_steps()
    whole, rng = contents(unbroken), random.Random(0)
    corpus = Corpus(shutil.copy(start, disk / "full.duckdb"), quiet=True)
    for stage, (owner, name) in STAGES.items():
        work, room = getattr(owner, name), 0
        while True:
            setattr(owner, name, filling_up(disk, room, work))
            try:
                if stage == "ingest":
                    corpus.ingest(start.with_name("tweets.csv"))
                elif stage == "tokenising":
                    corpus.stream()
                else:
                    corpus.run(study, workers=1, testsets=[] if stage == "training" else None)
                break
            except DiskFull:
                print(stage)
                # Results can be read while the disk is still full.
                assert_sound(corpus.path, whole)
                room += PAGE * rng.randint(1, 2 + room // PAGE)
            finally:
                setattr(owner, name, work)
                leave_room(disk, 10**9)
    assert contents(corpus.path) == whole
    corpus.run(study, workers=1)
    assert leftovers(corpus.path) == []


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
