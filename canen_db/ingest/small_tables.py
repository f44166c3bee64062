"""A few columns of a table that fits in memory, read as a table of tweets is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.files.inputs import Input
from canen_db.ingest import columns, readers
from canen_db.ingest.layout import Layout
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.table import Table


@dataclass(frozen=True)
class Rows:
    # `position`, and each field as text.
    frame: pl.DataFrame
    # The column of each field.
    mapping: Mapping[str, str]
    remarks: list[str]


def read(
    one: Input, options: IngestOptions, others: Callable[[Table], Mapping[str, str]], most_rows: int
) -> Rows:
    """Read the text, and the columns that `others` chooses. A broken record refuses the file."""
    table, is_cut_off = readers.read(one, options)
    if named := options.map.get("text"):
        text = columns.find(one.name, named, [*table.columns], table.nested)
    else:
        text = columns.by_name(one.name, ["text"], table.columns, table.nested)["text"][0]
    mapping = {"text": text, **others(table)}
    fields = {field: pl.col(name) for field, name in mapping.items()}
    layout = Layout(table.container, None, fields, table.columns, False, False)
    frames = [pl.DataFrame(schema={"position": pl.Int64} | dict.fromkeys(fields, pl.String))]
    for part in table.parts:
        batch = table.assemble([part], layout)
        faults = batch.places.drop_nulls("fault").select("position", "fault").rows()
        if faults := sorted([*faults, *(broken[:2] for broken in part.broken)]):
            raise CanenError(
                f"The record at position {faults[0][0]} of {one.name} cannot be read: "
                f"{faults[0][1]}. Mend or remove it."
            )
        cells = {
            name: cell.cast(pl.String).str.strip_chars().replace("", None)
            for name, cell in fields.items()
        }
        frames.append(batch.rows.select(batch.places["position"], **cells))
        if sum(map(len, frames)) > most_rows:
            raise too_many(one, most_rows)
    if is_cut_off():
        raise cut_off(one)
    is_empty = pl.all_horizontal(pl.col(*fields).is_null())
    return Rows(pl.concat(frames).remove(is_empty), mapping, table.remarks)


def too_many(one: Input, most_rows: int) -> CanenError:
    return CanenError(f"{one.name} has over {most_rows:,} texts, the limit. Give a sample of them.")


def cut_off(one: Input) -> CanenError:
    return CanenError(f"{one.name} is cut off: it ends too soon. Copy it again.")
