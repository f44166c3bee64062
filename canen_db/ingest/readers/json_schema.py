"""Recognising the format of JSON records or, if it is unknown, listing all their keys."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import filterfalse, islice
from typing import Any

from canen_db.files import surrogates
from canen_db.ingest import formats
from canen_db.ingest.formats import twitter
from canen_db.ingest.formats.format import Format
from canen_db.ingest.table import KeyPath, column_name

# Deep enough to recognise every format, and for any path that a user is likely to name.
_MAX_PATH_LENGTH = 6
# Objects whose keys are ids or row numbers have an unlimited number of paths.
_MAX_PATHS = 2000
_NOTICE_KEYS = {*f"{twitter.V1.notice_keys} {twitter.V2.notice_keys} __twarc".split()}


@dataclass
class JsonSchema:
    # If a format is recognised, `columns` has only the top-level scalars of the first post.
    format: Format | None = None
    columns: dict[str, KeyPath] = field(default_factory=dict)
    nested: list[str] = field(default_factory=list)


def infer(records: Iterable[dict[str, Any]]) -> JsonSchema:
    """Read until a format is recognised, or to the end: the last record may have a new key."""
    keys: set[str] = set()
    paths: set[KeyPath] = set()
    scalars: dict[str, KeyPath] = {}
    has_only_notices = True
    for record in records:
        # Flattened records are treated as a table, so all their columns must be seen.
        is_flattened = any("." in key for key in record)
        # A shortcut: the first record usually shows the format, without listing its paths.
        if not keys and not is_flattened and (format := format_of(record)):
            return JsonSchema(format, _top_level_scalars(record))
        is_event = "event" in record and "target" in record
        has_only_notices = has_only_notices and (is_event or record.keys() <= _NOTICE_KEYS)
        if len(keys) < _MAX_PATHS:
            keys.update(record)
        unseen = filterfalse(paths.__contains__, _scalar_paths(record))
        if new := list(islice(unseen, _MAX_PATHS - len(paths))):
            paths.update(new)
            scalars |= {name: path for path in new if _is_valid_name(name := column_name(path))}
            if not is_flattened and (format := formats.recognise(scalars.__contains__, flat=False)):
                return JsonSchema(format, _top_level_scalars(record))
    if keys and has_only_notices:
        return JsonSchema(twitter.V2 if keys & set(twitter.V2.notice_keys.split()) else twitter.V1)
    # A key that holds a scalar in one record and an object in another still counts as a column.
    nested = {str(path[0]) for path in paths if len(path) > 1} - scalars.keys()
    columns = _as_columns(tuple(keys - nested)) | dict(sorted(scalars.items()))
    return JsonSchema(None, columns, sorted(nested))


def format_of(record: dict[str, Any]) -> Format | None:
    return formats.recognise(partial(_has_scalar, record), flat=False)


def _has_scalar(value: Any, dotted_path: str) -> bool:
    for step in dotted_path.split("."):
        if isinstance(value, list):
            value = {"0": next(iter(value), None)}
        if not isinstance(value, dict):
            return False
        value = value.get(step)
    return not isinstance(value, dict | list | None)


def _top_level_scalars(record: dict[str, Any]) -> dict[str, KeyPath]:
    return _as_columns(tuple(key for key in record if type(record[key]) not in (dict, list)))


@lru_cache(maxsize=64)
def _as_columns(keys: tuple[str, ...]) -> dict[str, KeyPath]:
    return {column_name((key,)): (key,) for key in sorted(keys) if _is_valid_name(key)}


def _is_valid_name(key: str) -> bool:
    return key != "" and surrogates.repair(key) == key and "\0" not in key


def _scalar_paths(value: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    """Yield the path of each non-null scalar. Only the first item of a list is examined."""
    items = value.items() if isinstance(value, dict) else enumerate(value[:1])
    for key, child in items:
        if type(child) not in (dict, list):
            if child is not None:
                yield (*path, key)
        elif len(path) + 1 < _MAX_PATH_LENGTH:
            yield from _scalar_paths(child, (*path, key))
