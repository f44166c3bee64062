"""Describes what a database holds, and what a dry run of `ingest` would store."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from canen_db.base.wording import counted, listed
from canen_db.ingest.preview import Preview
from canen_db.present import models
from canen_db.present.blocks import Block, Column, Heading, Paragraph, Table
from canen_db.store.sql_files import query

_MAX_PREVIEWS = 30


def describe_regions(run_query: Callable[[str], pl.DataFrame]) -> Iterator[Block]:
    """`run_query` is `Corpus.sql`."""
    yield Table.from_frame(run_query("from corpus_by_region"), "The corpus")


def describe_database(title: str, run_query: Callable[[str], pl.DataFrame]) -> Iterator[Block]:
    yield Heading(title)
    yield from describe_regions(run_query)
    if len(rows := run_query(f"from ({query('models/model_list')}) where is_current")):
        yield models.table(rows, "Current models")
    if len(rows := run_query("from studies")):
        yield Table.from_frame(rows, "Studies")
    yield Table.from_frame(run_query("select * exclude (origin) from testsets"), "Test sets")


def describe_previews(previews: Sequence[Preview]) -> Iterator[Block]:
    yield Paragraph("This is a dry run: nothing was stored.")
    previous_mapping = None
    for preview in previews[:_MAX_PREVIEWS]:
        yield Heading(f"{preview.path}: {preview.format}")
        yield Paragraph(
            f"Of {'its' if preview.is_whole else 'its first'} {counted(preview.n_read, 'record')}, "
            f"{preview.n_skipped:,} would be skipped and {preview.n_rejected:,} rejected."
        )
        mapping = {field: " | ".join(names) for field, names in preview.mapping.items()}
        if preview.extra:
            mapping["extra"] = listed(preview.extra)
        if mapping != previous_mapping:
            yield Table([Column("field", list(mapping)), Column("column", list(mapping.values()))])
        previous_mapping = mapping
        if len(preview.rows):
            yield Table.from_frame(preview.rows.drop("extra", "length"))
    if len(previews) > _MAX_PREVIEWS:
        yield Paragraph(f"{counted(len(previews) - _MAX_PREVIEWS, 'more file')} would be loaded.")
