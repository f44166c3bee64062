"""The file in which a job leaves its model: Arrow rows, with the provenance in the metadata."""

from __future__ import annotations

import json
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from canen_db import __version__
from canen_db.engines.registry import ENGINES
from canen_db.models import vectors
from canen_db.spool.streamer import Streamer
from canen_db.store.database import Connection

if TYPE_CHECKING:
    from canen_db.jobs.job import Job


def write(
    job: Job, streamer: Streamer, matrix: np.ndarray, phrases: pl.DataFrame | None, seconds: float
) -> None:
    libraries = (ENGINES[job.engine].library, "nltk", "numpy", "duckdb")
    versions = {name: version(name) for name in libraries}
    provenance = {
        "seconds": seconds,
        "threads": job.threads,
        "versions": {"canen-db": __version__, "python": platform.python_version(), **versions},
    }
    metadata = {"provenance": json.dumps(provenance).encode()}
    if phrases is not None:
        plain = pl.CompatLevel.oldest()
        metadata["phrases"] = phrases.write_ipc_stream(None, compat_level=plain).getvalue()
    table = _rows(job, streamer, matrix).replace_schema_metadata(metadata)
    with open_draft(job) as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


def _rows(job: Job, streamer: Streamer, matrix: np.ndarray) -> pa.Table:
    if not job.is_joint:
        return vectors.as_table(streamer.words, streamer.counts, matrix)
    n_words = len(streamer.words)
    # The counts are of all groups together, so they are not stored with any one group's vectors.
    no_counts = pa.nulls(n_words, pa.int64())
    return pa.concat_tables(
        vectors.as_table(streamer.words, no_counts, of_group).append_column(
            "group_number", pa.repeat(number, n_words)
        )
        for number, of_group in enumerate(np.split(matrix, len(matrix) // n_words), 1)
    )


@contextmanager
def open_draft(job: Job) -> Iterator[BinaryIO]:
    """Yield a file that becomes the job's output once all of it is safely on disk."""
    draft = job.signals.path.with_suffix(".draft")
    with draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    draft.replace(job.output)


def read(job: Job) -> pa.Table:
    with pa.OSFile(str(job.output)) as file:
        return pa.ipc.open_file(file).read_all()


def store(con: Connection, job: Job) -> None:
    """Store the model in a job's output file, unless another process already has."""
    if vectors.find_content(con, job.content) is not None:
        return
    table = read(job)
    provenance = json.loads(table.schema.metadata[b"provenance"])
    phrases = table.schema.metadata.get(b"phrases")
    vectors.store(
        con,
        job.content,
        table,
        pa.ipc.open_stream(phrases).read_all() if phrases else None,
        n_tokens=pc.sum(table["count"]).as_py(),
        n_tokens_before_min_count=job.subset.n_tokens,
        seconds=provenance["seconds"],
        threads=provenance["threads"],
        versions=json.dumps(provenance["versions"]),
    )
