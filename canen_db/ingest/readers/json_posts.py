"""The careful reading of JSON, in Python: what DuckDB's quick one cannot take is mended here."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from canen_db.files import limits
from canen_db.files.surrogates import HALF_EMOJI, whole
from canen_db.ingest.readers import json_values, pages
from canen_db.ingest.readers.json_values import NOT_JSON, OverLimitError, Scanner, Value
from canen_db.ingest.table import CUT_OFF

NOT_UTF8 = "it is not utf-8 text (see --encoding)"
_MOST_FAULTS = 1000


def posts(values: Iterable[Value], chosen: Mapping[str, str]) -> Iterator[Value]:
    """Put each page's posts in its place."""
    for value in values:
        if value.parsed is None or (inner := pages.posts(value.parsed, chosen)) is None:
            yield value
        else:
            yield from (written(value.position, post) for post in inner)


def written(position: int, post: Any) -> Value:
    text = whole(json.dumps(post, ensure_ascii=False))
    if isinstance(post, dict):
        return Value(position, text, post)
    return Value(position, text, fault=NOT_JSON)


def in_line(line: bytes, chosen: Mapping[str, str]) -> list[Value]:
    """Return the posts of a line, and what is left of it as faults."""
    try:
        text = line.decode("utf-8", HALF_EMOJI)
    except UnicodeError:
        return [Value(1, line.decode("utf-8", "backslashreplace").strip(), fault=NOT_UTF8)]
    with suppress(ValueError, RecursionError):
        parsed = json.loads(text)
        # Scripts that were handed a stream's text often saved it as a JSON string.
        if isinstance(parsed, str) and parsed.startswith("{"):
            parsed = json.loads(text := whole(parsed))
        if isinstance(parsed, dict):
            return list(posts([Value(1, text, parsed)], chosen))
    values = _scanned(text.strip())
    if line.endswith(b"\n"):
        values = [replace(one, fault=NOT_JSON) if one.fault == CUT_OFF else one for one in values]
    return list(posts(values, chosen))


def _scanned(line: str) -> list[Value]:
    """Return the objects of a line with what lies between them, or else the line as one fault."""
    values: list[Value] = []
    n_faults = 0
    try:
        for value in Scanner(io.StringIO(line, newline="").read):
            values.append(value)
            if (n_faults := n_faults + bool(value.fault)) > _MOST_FAULTS:
                return [Value(1, line, fault=NOT_JSON)]
    except OverLimitError as error:
        return [Value(1, line, fault=error.args[1])]
    if n_faults < len(values):
        return values
    return [Value(1, line, fault=values[0].fault if values else NOT_JSON)]


def strict(value: Value) -> Value:
    """Write a post again as JSON that any parser takes, unless it is over a limit."""
    if value.parsed is None:
        return value
    if len(value.text) > limits.LONGEST_POST:
        return Value(value.position, value.text, fault=limits.POST_TOO_LONG)
    could_be_deep = value.text.count("{") + value.text.count("[") > limits.DEEPEST
    if could_be_deep and json_values.depth(value.parsed) > limits.DEEPEST:
        return Value(value.position, value.text, fault=limits.TOO_DEEP)
    return written(value.position, value.parsed)
