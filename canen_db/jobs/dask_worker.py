"""A Dask worker's side of one job."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path

from distributed import get_worker

from canen_db import __version__
from canen_db.base.errors import CanenError
from canen_db.jobs.job import Job, Signals
from canen_db.spool.reader import BYTES_A_PIECE
from canen_db.store import disk


class JobFolder:
    """A folder on the worker, as a Dask actor.

    Dask drops an actor when its client is done with it or dies. The folder then goes, and a job
    that finds its signals gone stops. Dask itself clears the folders of a worker that is killed.
    """

    def __init__(self, version: str) -> None:
        if version != __version__:
            raise CanenError(f"it has canen-db {__version__}")
        self._folder = Path(tempfile.mkdtemp(prefix="canen-", dir=get_worker().local_directory))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def append(self, name: str, piece: bytes) -> None:
        with disk.explained(self._folder), (self._folder / name).open("ab") as file:
            file.write(piece)

    def open_job(self, job: Job) -> str:
        """Make ready to train, and return the folder."""
        with disk.explained(self._folder):
            job.moved(self._folder).signals.reset()
        return str(self._folder)

    def progress(self, name: str) -> float:
        return Signals(self._folder / name).progress

    def read(self, name: str, offset: int) -> bytes:
        with (self._folder / name).open("rb") as file:
            file.seek(offset)
            return file.read(BYTES_A_PIECE)


def work_in(folder: str, work: Callable[[Job], str | None], job: Job) -> str | None:
    with disk.explained(Path(folder)):
        return work(job.moved(Path(folder)))
