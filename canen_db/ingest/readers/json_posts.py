"""Parsing posts in Python. This is slower than DuckDB, but handles pages and damaged lines."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from canen_db.files import limits, surrogates
from canen_db.files.json_values import NOT_JSON, JsonScanner, JsonValue, OverLimitError, depth
from canen_db.files.records import CUT_OFF
from canen_db.ingest.readers import pages

_NOT_UTF8 = "it is not utf-8 text (see --encoding)"
_MAX_FAULTS_PER_LINE = 1000


def posts(values: Iterable[JsonValue], column_map: Mapping[str, str]) -> Iterator[JsonValue]:
    """Yield the values, replacing each API page with the posts in it."""
    for value in values:
        if value.parsed is None or (page := pages.posts(value.parsed, column_map)) is None:
            yield value
        else:
            yield from (serialise(value.position, post) for post in page)


def serialise(position: int, post: Any) -> JsonValue:
    text = surrogates.repair(json.dumps(post, ensure_ascii=False))
    if isinstance(post, dict):
        return JsonValue(position, text, post)
    return JsonValue(position, text, fault=NOT_JSON)


def parse_line(line: bytes, column_map: Mapping[str, str]) -> list[JsonValue]:
    """Return the posts in a line, and a value with a fault for each part that is not a post."""
    try:
        text = line.decode("utf-8", surrogates.ERROR_HANDLER)
    except UnicodeError:
        return [JsonValue(1, line.decode("utf-8", "backslashreplace").strip(), fault=_NOT_UTF8)]
    with suppress(ValueError, RecursionError):
        parsed = json.loads(text)
        # Collection scripts often encoded each record twice, as a string that contains JSON.
        if isinstance(parsed, str) and parsed.startswith("{"):
            parsed = json.loads(text := surrogates.repair(parsed))
        if isinstance(parsed, dict):
            return list(posts([JsonValue(1, text, parsed)], column_map))
    # A line that ends in a line break is damaged, not cut off.
    values = (
        replace(value, fault=NOT_JSON) if value.fault == CUT_OFF and line.endswith(b"\n") else value
        for value in _scan(text.strip())
    )
    return list(posts(values, column_map))


def _scan(line: str) -> list[JsonValue]:
    """Split a damaged line into objects and faults. A line with no object is a single fault."""
    values: list[JsonValue] = []
    n_faults = 0
    try:
        for value in JsonScanner(io.StringIO(line, newline="").read):
            values.append(value)
            if (n_faults := n_faults + bool(value.fault)) > _MAX_FAULTS_PER_LINE:
                return [JsonValue(1, line, fault=NOT_JSON)]
    except OverLimitError as error:
        return [JsonValue(1, line, fault=error.args[1])]
    if n_faults < len(values):
        return values
    return [JsonValue(1, line, fault=values[0].fault if values else NOT_JSON)]


def normalise(value: JsonValue) -> JsonValue:
    """Serialise a post again so that DuckDB can parse it, or reject it if it is over a limit."""
    if value.parsed is None:
        return value
    if len(value.text) > limits.MAX_POST_LENGTH:
        return JsonValue(value.position, value.text, fault=limits.POST_TOO_LONG)
    n_brackets = value.text.count("{") + value.text.count("[")
    if n_brackets > limits.MAX_DEPTH and depth(value.parsed) > limits.MAX_DEPTH:
        return JsonValue(value.position, value.text, fault=limits.TOO_DEEP)
    return serialise(value.position, value.parsed)
