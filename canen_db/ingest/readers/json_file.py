"""JSON files: an object a line, which is read quickly, or values laid out in any other way."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np
import pyarrow as pa

from canen_db.base.errors import CanenError
from canen_db.files import limits, sniffing
from canen_db.files.file_reader import FileReader
from canen_db.ingest import columns, table
from canen_db.ingest.formats import twitter
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.readers import archive, json_columns, json_posts, json_survey
from canen_db.ingest.readers.json_survey import Survey
from canen_db.ingest.readers.json_values import Value, values_of
from canen_db.ingest.table import CUT_OFF, Broken, Part, Table

_ARRAY = re.compile(r"\s*\[\s*[\[{\]]")


def read(content: FileReader, head: str, options: IngestOptions) -> Table:
    chosen = options.map
    is_array = bool(_ARRAY.match(head) or sniffing.ASSIGNMENT.match(head))
    if re.match(r'\s*\[\s*"?\d', head):
        raise CanenError(f"{content} {columns.HYDRATE}")
    if head.lstrip().startswith("window.YTD"):
        found = Survey(twitter.ARCHIVE)
        parts = _gathered(archive.tweets(content, head, "user_id" not in options.chosen))
    elif not is_array and _is_lines(content, head):
        found = _survey(content, _posts_by_line(content, chosen))
        parts = _lines(content)
    else:
        found = _survey(content, json_posts.posts(values_of(content, is_array), chosen))
        parts = _gathered(json_posts.posts(values_of(content, is_array), chosen))
    assemble = partial(json_columns.assemble, chosen)
    return Table("JSON", found.columns, parts, assemble, found.nested, found.format)


def _is_lines(content: FileReader, head: str) -> bool:
    if content.encoding != "utf-8":
        return False
    # A page of tweets is longer than the head.
    if "\n" not in head:
        with content.open() as stream:
            head = stream.readline(limits.MAX_RECORD_BYTES).decode("utf-8-sig", "replace")
    return sniffing.has_an_object_a_line(head)


def _survey(content: FileReader, values: Iterable[Value]) -> Survey:
    faults: list[str] = []

    def records() -> Iterator[dict[str, object]]:
        for value in values:
            if value.parsed is not None:
                yield value.parsed
            elif not faults:
                faults.append(f"The first was rejected because {value.fault}.")

    found = json_survey.survey(records())
    if found.format or found.columns:
        return found
    if faults:
        raise CanenError(f"No record of {content} could be read. {faults[0]}")
    raise sniffing.nothing_in(str(content), "has no records", content.is_cut_off)


def _posts_by_line(content: FileReader, chosen: Mapping[str, str]) -> Iterator[Value]:
    with content.open() as stream:
        read = partial(stream.readline, limits.MAX_RECORD_BYTES + 1)
        for line in iter(read, b""):
            if len(line) > limits.MAX_RECORD_BYTES:
                content.skip_line(line, read)
                yield Value(1, "", fault=limits.TOO_LONG)
            elif line.strip():
                yield from json_posts.in_line(line, chosen)


def _lines(content: FileReader) -> Iterator[Part]:
    """Yield blocks of whole lines, as Arrow arrays over the bytes that were read."""
    n_lines = 0
    with content.open() as stream:
        while block := stream.read(table.BYTES_A_PART):
            lengths = np.fromiter(map(len, io.BytesIO(block)), np.int64)
            ends = np.cumsum(lengths if block.endswith(b"\n") else lengths[:-1])
            offsets = np.concatenate([[0], ends])
            buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
            lines = [pa.Array.from_buffers(pa.large_binary(), len(ends), buffers)]
            broken = []
            if last := block[offsets[-1] :]:
                last += stream.readline(limits.MAX_RECORD_BYTES + 1 - len(last))
                if len(last) > limits.MAX_RECORD_BYTES:
                    content.skip_line(last, partial(stream.readline, table.BYTES_A_PART))
                    start = last[: limits.KEPT_OF_OVERSIZE].decode(errors="replace")
                    broken.append(Broken(n_lines + len(ends) + 1, limits.TOO_LONG, start))
                else:
                    lines.append(pa.array([last], pa.large_binary()))
                    if not last.endswith(b"\n") and last.strip():
                        faults = [value.fault for value in json_posts.in_line(last, {})]
                        content.is_cut_off |= CUT_OFF in faults
            n_read = sum(map(len, lines))
            positions = np.arange(n_lines + 1, n_lines + n_read + 1)
            n_lines += n_read + len(broken)
            yield Part(lines, positions, len(block) + len(last), broken)


def _gathered(values: Iterable[Value]) -> Iterator[Part]:
    values = iter(values)
    while True:
        texts, positions, broken = [], [], []
        n_bytes = 0
        for value in values:
            if value.fault:
                record = limits.kept(value.fault, value.text)
                broken.append(Broken(value.position, value.fault, record))
            else:
                texts.append(value.text)
                positions.append(value.position)
            n_bytes += len(value.text) + 100
            if n_bytes > table.BYTES_A_PART:
                break
        if not n_bytes:
            return
        yield Part([pa.array(texts, pa.large_binary())], positions, n_bytes, broken)
