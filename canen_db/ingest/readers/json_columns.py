"""Taking a layout's columns out of JSON records, with DuckDB's parser."""

import threading
from collections.abc import Mapping, Sequence

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from canen_db.files import limits
from canen_db.ingest import table
from canen_db.ingest.layout import Layout, roots
from canen_db.ingest.readers import json_posts, json_survey
from canen_db.ingest.table import Batch, Part, Path
from canen_db.store.sql_files import literal

# The parser keeps every document of a chunk. Few at a time stay in the processor's cache.
_RECORDS_A_CHUNK = 128
# How an object, a list or NaN starts when it is asked for as text.
_COULD_BE_OTHER = r'^(?:\{["}]|\[[^A-Za-z]|\[(?:true|false|null)|NaN$)'
_MENDED = {
    "part": pl.Int64,
    "position": pl.Int64,
    "fault": pl.String,
    "has_notice": pl.Boolean,
    "record": pl.String,
}

_local = threading.local()


def assemble(chosen: Mapping[str, str], parts: Sequence[Part], layout: Layout) -> Batch:
    """Each part's records are Arrow arrays of bytes: lines, or the items of an array."""
    raw = pa.chunked_array([one for part in parts for one in part.records], pa.large_binary())
    # What is too large or may be too deep is kept from DuckDB, whose parser would take much memory.
    is_large = pc.binary_length(raw).to_numpy() > limits.LONGEST_POST
    is_large |= np.concatenate([_most_brackets(chunk) > limits.DEEPEST for chunk in raw.chunks])
    records = pa.chunked_array([_as_text(chunk) for chunk in raw.chunks], pa.large_string())
    if is_large.any():
        records = pc.if_else(is_large, None, records)
    places = table.places(parts).with_columns(record=pl.Series(records))
    rows = _extract(records, layout)

    is_doubtful = _lacks(rows, layout, "text")
    if is_doubtful.any():
        mended = _mend(
            raw.filter(is_doubtful.to_arrow()), places.filter(is_doubtful), layout, chosen
        )
        sound = mended.select(pl.when(pl.col("fault").is_null()).then("record")).to_series()
        rows = rows.filter(~is_doubtful).vstack(_extract(_chunked(sound), layout))
        places = places.filter(~is_doubtful).vstack(mended)
        order = places.select(pl.arg_sort_by("part", "position", maintain_order=True)).to_series()
        rows, places = rows[order], places[order]
    return Batch(rows, places.with_columns(fault=_faults(rows, places, layout)))


def _chunked(records: pl.Series) -> pa.ChunkedArray:
    return pa.chunked_array([records.to_arrow()], pa.large_string())


def _as_text(records: pa.Array) -> pa.Array:
    """Return the records as strings, and null for those that are not UTF-8."""
    try:
        return records.cast(pa.large_string())
    except pa.ArrowInvalid:
        return pa.array(map(_decoded, records.to_pylist()), pa.large_string())


def _decoded(record: bytes) -> str | None:
    try:
        return record.decode()
    except UnicodeError:
        return None


def _most_brackets(records: pa.Array) -> np.ndarray:
    """Bound each record's depth by the opening brackets in the 64-byte blocks that it touches."""
    if not len(records):
        return np.empty(0, np.int64)
    _, offsets, data = records.buffers()
    bounds = np.frombuffer(offsets, np.int64)[records.offset : records.offset + len(records) + 1]
    # [ and { differ in one bit.
    bits = np.packbits(np.frombuffer(data, np.uint8) | 0x20 == ord("{"))
    blocks = np.pad(bits, (8, 16 - len(bits) % 8)).view(np.uint64)
    before = np.cumsum(np.bitwise_count(blocks), dtype=np.int64)
    most: np.ndarray = before[bounds[1:] // 64 + 1] - before[bounds[:-1] // 64]
    return most


def _extract(records: pa.ChunkedArray, layout: Layout) -> pl.DataFrame:
    """A record that is not JSON gives a row of nulls."""
    values = _call("json_extract_string", records, list(layout.columns.values()))
    return pl.DataFrame(dict(zip(layout.columns, values, strict=True)))


def _call(function: str, records: pa.ChunkedArray, paths: Sequence[Path]) -> list[pl.Series]:
    """Apply one of DuckDB's JSON functions at each path, parsing each record once."""
    if not hasattr(_local, "con"):
        _local.con = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        _local.con.execute("set enable_progress_bar = false")
    whole = pa.table({"record": records})
    _local.con.register(
        "records", pa.Table.from_batches(whole.to_batches(_RECORDS_A_CHUNK), whole.schema)
    )
    pointers = [
        "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
        for path in paths
    ]
    found = f"try({function}(record, [{', '.join(map(literal, pointers))}]))"
    nulls = f"cast([{', '.join(['null'] * len(paths))}] as varchar[])"
    lists = _local.con.sql(f"select coalesce({found}, {nulls}) from records").to_arrow_table()
    _local.con.unregister("records")
    values = pl.Series(lists[0].combine_chunks().flatten()).cast(pl.String)
    return [values.gather_every(len(paths), index) for index in range(len(paths))]


def _lacks(rows: pl.DataFrame, layout: Layout, field: str) -> pl.Series:
    has_none = pl.all_horizontal(pl.col(name).is_null() for name in roots(layout.fields[field]))
    lacks = rows.select(has_none).to_series()
    if not lacks.any():
        return lacks
    return lacks & ~rows.with_columns(is_notice=layout.is_notice)["is_notice"]


def _mend(
    raw: pa.ChunkedArray, places: pl.DataFrame, layout: Layout, chosen: Mapping[str, str]
) -> pl.DataFrame:
    notices = set(layout.format.notices.split() if layout.format else [])
    mended = []
    for line, (part, position, *_) in zip(
        raw.to_pylist(), places.drop("record").rows(), strict=True
    ):
        values = json_posts.in_line(line, chosen) if line.strip() else []
        for value in map(json_posts.strict, values):
            record = limits.kept(value.fault, value.text) if value.fault else value.text
            has_notice = not notices.isdisjoint(value.parsed or ())
            mended.append((part, position, value.fault, has_notice, record))
    return pl.DataFrame(mended, _MENDED, orient="row")


def _faults(rows: pl.DataFrame, places: pl.DataFrame, layout: Layout) -> pl.Series:
    """Add the faults of records that would be misread: they are rare, and looked at one by one."""
    faults, records = places["fault"].clone(), places["record"]
    for name in roots(layout.fields["text"]):
        could_be_other = rows[name].str.contains(_COULD_BE_OTHER).arg_true()
        if len(could_be_other):
            (kinds,) = _call("json_type", _chunked(records[could_be_other]), [layout.columns[name]])
            others = could_be_other.filter(kinds != "VARCHAR")
            faults.scatter(others, f"its {name} is not a text")
    if layout.is_open and "user_id" in layout.fields:
        has_no_author = _lacks(rows, layout, "user_id") & faults.is_null() & ~places["has_notice"]
        for index in has_no_author.arg_true():
            record = json_posts.in_line(records[index].encode(), {})[0].parsed or {}
            if (format := json_survey.format_of(record)) not in (None, layout.format):
                faults[index] = f"it is in another format, {format.name}, which needs its own file"
    return faults
