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
from canen_db.spool.reader import BYTES_PER_CHUNK
from canen_db.store import disk


class JobFolder:
    """A job's folder on the worker, as a Dask actor.

    Dask drops an actor when its client is done with it or dies. The folder is then deleted, and
    the job stops when it finds its signals file gone. Dask clears a killed worker's folders.
    """

    def __init__(self, version: str) -> None:
        if version != __version__:
            raise CanenError(f"it has canen-db {__version__}")
        self._folder = Path(tempfile.mkdtemp(prefix="canen-", dir=get_worker().local_directory))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def append(self, name: str, chunk: bytes) -> None:
        with disk.explain_if_full(self._folder), (self._folder / name).open("ab") as file:
            file.write(chunk)

    def open_job(self, job: Job) -> str:
        """Create the job's signals file, and return the folder."""
        with disk.explain_if_full(self._folder):
            job.moved(self._folder).signals.reset()
        return str(self._folder)

    def progress(self, name: str) -> float:
        return Signals(self._folder / name).progress

    def read(self, name: str, offset: int) -> bytes:
        with (self._folder / name).open("rb") as file:
            file.seek(offset)
            return file.read(BYTES_PER_CHUNK)


def run_in_folder(folder: str, work: Callable[[Job], str | None], job: Job) -> str | None:
    with disk.explain_if_full(Path(folder)):
        return work(job.moved(Path(folder)))
