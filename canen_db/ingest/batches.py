"""Reading files as validated batches.

This thread reads bytes and a few others parse and validate them, so memory holds only some batches.
Small files with the same layout share a batch, and so cost little more than their rows.
"""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.files.inputs import Input
from canen_db.files.sniffing import EmptyFileError, nothing_in
from canen_db.ingest import path_names, readers, table
from canen_db.ingest.layout import Layout
from canen_db.ingest.mapping import choose_layout
from canen_db.ingest.options import IngestOptions, check_region
from canen_db.ingest.reading import Reading
from canen_db.ingest.table import Batch, Part, Table
from canen_db.ingest.validate import Validated, validate

_MOST_THREADS = 8

_Assemble = Callable[[Sequence[Part], Layout], Batch]


@dataclass(frozen=True)
class _Piece:
    reading: Reading
    assemble: _Assemble
    part: Part


class Batches:
    """Iterating gives the batches in order. Afterwards, `readings` has every file's counts."""

    def __init__(
        self, inputs: Iterable[Input], options: IngestOptions, only_start: bool = False
    ) -> None:
        self._inputs, self._options, self._only_start = inputs, options, only_start
        self._layouts: dict[Hashable, Layout] = {}
        self._filled: set[str] = set()
        self.readings: list[Reading] = []
        # Files that a folder or a pattern brought in, and that hold nothing.
        self.empty: list[str] = []

    def __iter__(self) -> Iterator[Validated]:
        n_threads = min(os.cpu_count() or 1, _MOST_THREADS)
        running: deque[Future[Validated]] = deque()
        pool = ThreadPoolExecutor(n_threads)
        try:
            for pieces in _batched(self._pieces()):
                running.append(pool.submit(self._validate, pieces))
                if len(running) > n_threads:
                    yield self._counted(running.popleft().result())
            while running:
                yield self._counted(running.popleft().result())
        finally:
            pool.shutdown(cancel_futures=True)
        self._check()

    def _pieces(self) -> Iterator[_Piece]:
        for one in self._inputs:
            try:
                yield from self._pieces_of(one)
            except EmptyFileError:
                if not one.was_found:
                    raise
                self.empty.append(one.name)

    def _pieces_of(self, one: Input) -> Iterator[_Piece]:
        found, is_cut_off = readers.read(one, self._options)
        reading = self._reading(one, found)
        for part in islice(found.parts, 1 if self._only_start else None):
            if len(self.readings) == reading.number:
                self.readings.append(reading)
            reading.counts.update(
                n_read=len(part.broken) + part.n_notices, n_notices=part.n_notices
            )
            yield _Piece(reading, found.assemble, part)
        reading.is_whole = next(found.parts, None) is None
        reading.is_cut_off = is_cut_off()
        if len(self.readings) == reading.number:
            raise nothing_in(one.name, "has no records", reading.is_cut_off)

    def _reading(self, one: Input, found: Table) -> Reading:
        options = self._options
        shape = (found.container, found.format, found.types, *found.columns.items(), *found.nested)
        if shape not in self._layouts:
            self._layouts[shape] = choose_layout(one.name, found, options)
        region = (options.region or "").strip() or _from_path(one, options.region_from)
        if region is not None:
            check_region(region)
        return Reading(
            len(self.readings),
            one.name,
            self._layouts[shape],
            options,
            region,
            _from_path(one, options.author_from),
            found.container.endswith(("separated", "workbook")),
            found.extent,
            found.remarks,
        )

    def _validate(self, pieces: Sequence[_Piece]) -> Validated:
        readings = [piece.reading for piece in pieces]
        layout = readings[0].layout
        try:
            batch = pieces[0].assemble([piece.part for piece in pieces], layout)
        except pl.exceptions.PolarsError as error:
            raise CanenError(f"Could not read {readings[0].name}: {error}") from error
        self._filled.update([column.name for column in batch.rows if column.count()])
        valid = validate(batch, readings)
        broken = [(one.reading.number, *record) for one in pieces for record in one.part.broken]
        rejects = valid.rejects.vstack(pl.DataFrame(broken, table.REJECTS, orient="row"))
        return replace(valid, rejects=rejects)

    def _counted(self, valid: Validated) -> Validated:
        for tally in valid.tallies.iter_rows(named=True):
            self.readings[tally.pop("file_number")].add(**tally)
        firsts = valid.rejects.sort("position").unique("file_number", keep="first")
        for number, position, reason, _ in firsts.iter_rows():
            self.readings[number].reject(position, reason)
        return valid

    def _check(self) -> None:
        if not self.readings:
            raise CanenError(
                f"{self.empty[0]} has no records, nor has any other file."
                if self.empty
                else "No file of tweets was found there. A folder's files need an extension such "
                "as .csv or .jsonl; name any other file itself."
            )
        # In a format's records any path can be asked for, so a mistyped one shows only now.
        for reading in (one for one in self.readings if one.layout.is_open):
            for name in filter(None, self._options.map.values()):
                if name not in self._filled and not self._only_start:
                    raise CanenError(
                        f"No record of {reading.name} has a value at '{name}'. Write a nested "
                        "value's path with full stops, as in --map region=user.location."
                    )


def _from_path(one: Input, pattern: str | None) -> str | None:
    if pattern is None:
        return None
    if one.path is None:
        raise CanenError(f"{one.name} has no path to take a name from. Give a column or a region.")
    return path_names.name_in(one.path, pattern)


def _batched(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    waiting: defaultdict[Layout, list[_Piece]] = defaultdict(list)
    n_rows = n_bytes = 0
    for piece in pieces:
        waiting[piece.reading.layout].append(piece)
        n_rows += len(piece.part.positions) + len(piece.part.broken)
        n_bytes += piece.part.n_bytes
        if n_rows >= table.ROWS_A_BATCH or n_bytes >= table.BYTES_A_BATCH:
            yield from waiting.values()
            waiting.clear()
            n_rows = n_bytes = 0
    yield from waiting.values()
