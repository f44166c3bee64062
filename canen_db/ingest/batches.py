"""Reading all the files of a load as validated batches.

The calling thread reads bytes while a few worker threads parse and validate them, so only a few
batches are in memory at once. Small files with the same layout share a batch.
"""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.files import inputs
from canen_db.files.inputs import Input
from canen_db.files.sniffing import EmptyFileError, empty_file_error
from canen_db.ingest import path_names, readers, table
from canen_db.ingest.file_stats import FileStats
from canen_db.ingest.layout import Layout
from canen_db.ingest.mapping import choose_layout
from canen_db.ingest.options import IngestOptions, check_region
from canen_db.ingest.table import InputTable, RecordChunk, RowBatch
from canen_db.ingest.validate import ValidatedBatch, validate

_MAX_THREADS = 8


class BatchReader:
    """Iterating yields the batches in order. Afterwards, `files` has the counts of every file."""

    def __init__(self, paths: Iterable[object], options: IngestOptions, dry_run: bool) -> None:
        self.files: list[FileStats] = []
        # Files that a folder or a pattern led to, but that have no records or are not data.
        self.empty_files: list[str] = []
        self.skipped_files: list[str] = []
        self._inputs = inputs.expand(paths, self.skipped_files)
        self._options, self._dry_run = options, dry_run
        self._layouts: dict[Hashable, Layout] = {}
        self._assemblers: dict[Layout, Callable[[list[RecordChunk], Layout], RowBatch]] = {}
        self._columns_with_values: set[str] = set()

    def __iter__(self) -> Iterator[ValidatedBatch]:
        n_threads = min(os.cpu_count() or 1, _MAX_THREADS)
        running: deque[Future[ValidatedBatch]] = deque()
        pool = ThreadPoolExecutor(n_threads)
        try:
            for layout, chunks in self._chunks_by_layout():
                running.append(pool.submit(self._validate, layout, chunks))
                if len(running) > n_threads:
                    yield self._count(running.popleft().result())
            while running:
                yield self._count(running.popleft().result())
        finally:
            pool.shutdown(cancel_futures=True)
        self._check()

    def _chunks_by_layout(self) -> Iterator[tuple[Layout, list[RecordChunk]]]:
        chunks = (chunk for source in self._inputs for chunk in self._read(source))
        for batch in table.in_batches(chunks):
            by_layout = defaultdict(list)
            for chunk in batch:
                by_layout[self.files[chunk.file_number].layout].append(chunk)
            yield from by_layout.items()

    def _read(self, source: Input) -> Iterator[RecordChunk]:
        try:
            input_table = readers.read(source, self._options)
            file = self._new_stats(source, input_table)
            for chunk in islice(input_table.chunks, 1 if self._dry_run else None):
                if file.number == len(self.files):
                    self.files.append(file)
                chunk.file_number, n_headers = file.number, chunk.n_repeated_headers
                file.counts.update(n_read=len(chunk.bad_records) + n_headers, n_notices=n_headers)
                yield chunk
            file.is_fully_read = next(input_table.chunks, None) is None
            file.is_cut_off = input_table.is_cut_off()
            if file.number == len(self.files):
                raise empty_file_error(source.name, "has no records", file.is_cut_off)
        except EmptyFileError:
            if not source.was_found:
                raise
            self.empty_files.append(source.name)

    def _new_stats(self, source: Input, table: InputTable) -> FileStats:
        options = self._options
        columns = (*table.columns.items(), *table.nested)
        key = (table.description, table.json_format, table.schema, columns)
        if key not in self._layouts:
            self._layouts[key] = choose_layout(source.name, table, options)
            self._assemblers[self._layouts[key]] = table.assemble
        region = (options.region or "").strip() or path_names.name_of(source, options.region_from)
        if region is not None:
            check_region(region)
        return FileStats(
            number=len(self.files),
            name=source.name,
            layout=self._layouts[key],
            options=options,
            region=region,
            author=path_names.name_of(source, options.author_from),
            extent=table.extent,
            reader_warnings=table.warnings,
        )

    def _validate(self, layout: Layout, chunks: list[RecordChunk]) -> ValidatedBatch:
        files = [self.files[chunk.file_number] for chunk in chunks]
        try:
            batch = self._assemblers[layout](chunks, layout)
        except pl.exceptions.PolarsError as error:
            raise CanenError(f"Could not read {files[0].name}: {error}") from error
        self._columns_with_values.update([column.name for column in batch.rows if column.count()])
        tweets, rejects, counts = validate(batch, files)
        return ValidatedBatch(tweets, rejects.vstack(table.rejects(chunks)), counts)

    def _count(self, batch: ValidatedBatch) -> ValidatedBatch:
        for counts in batch.counts.iter_rows(named=True):
            self.files[counts.pop("file_number")].add(**counts)
        # A file's batches arrive in order, so the first batch with a reject has its first reject.
        first_rejects = batch.rejects.sort("position").unique("file_number", keep="first")
        for number, position, reason, _ in first_rejects.iter_rows():
            self.files[number].first_reject = self.files[number].first_reject or (position, reason)
        return batch

    def _check(self) -> None:
        if self.empty_files and not self.files:
            raise CanenError(f"{self.empty_files[0]} has no records, nor has any other file.")
        if not self.files:
            raise CanenError(
                "No file of tweets was found. In a folder, only files with an extension such as "
                ".csv or .jsonl are read. To read any other file, give its own path."
            )
        # JSON in a known format accepts any path in --map, so a mistyped path shows only now.
        json_file = next((file for file in self.files if file.layout.is_known_json), None)
        for path in filter(None, self._options.map.values()):
            if json_file and path not in self._columns_with_values and not self._dry_run:
                raise CanenError(
                    f"No record of {json_file.name} has a value at '{path}'. Write the path of a "
                    "nested value with full stops, as in --map region=user.location."
                )
