"""Looking through JSON records for their format or, failing that, for all their keys."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse, islice
from typing import Any

from canen_db.files.surrogates import whole
from canen_db.ingest import formats
from canen_db.ingest.formats import twitter
from canen_db.ingest.formats.format import Format
from canen_db.ingest.table import Path, column_name

# Enough for any format's marks, and for a path that a user would name.
_DEEPEST_PATH = 6
# Objects whose keys are ids or row numbers have no end of them.
_MOST_PATHS = 2000
_OF_NOTICES = {*f"{twitter.V1.notices} {twitter.V2.notices} __twarc".split()}


@dataclass
class Survey:
    # Set once a format is recognised. The columns are then the top of the post that showed it.
    format: Format | None = None
    columns: dict[str, Path] = field(default_factory=dict)
    nested: list[str] = field(default_factory=list)


def survey(records: Iterable[dict[str, Any]]) -> Survey:
    """Any key may first appear in the last record, so only a format ends the search early."""
    keys: set[str] = set()
    seen: set[Path] = set()
    filled: dict[str, Path] = {}
    only_notices = True
    for record in records:
        # Records that were flattened are a table, whose columns must all be seen.
        is_flattened = any("." in key for key in record)
        # The first record mostly shows the format, and listing all its paths is the slower way.
        if not keys and not is_flattened and (format := format_of(record)):
            return Survey(format, _top_of(record))
        is_event = "event" in record and "target" in record
        only_notices = only_notices and (is_event or record.keys() <= _OF_NOTICES)
        if len(keys) < _MOST_PATHS:
            keys.update(record)
        unseen = filterfalse(seen.__contains__, _paths(record))
        if new := list(islice(unseen, _MOST_PATHS - len(seen))):
            seen.update(new)
            filled |= {name: path for path in new if _is_whole(name := column_name(path))}
            if not is_flattened and (format := formats.recognise(filled, partial=False)):
                return Survey(format, _top_of(record))
    if keys and only_notices:
        return Survey(twitter.V2 if keys & set(twitter.V2.notices.split()) else twitter.V1)
    # A key that holds a text in one record and an object in another is a column all the same.
    nested = {str(path[0]) for path in seen if len(path) > 1} - filled.keys()
    columns = _top_of(dict.fromkeys(keys - nested)) | dict(sorted(filled.items()))
    return Survey(None, columns, sorted(nested))


def format_of(record: dict[str, Any]) -> Format | None:
    return formats.recognise(_Filled(record), partial=False)


class _Filled:
    """The names of a record's plain values, looked up and never listed."""

    def __init__(self, record: dict[str, Any]) -> None:
        self._record = record

    def __contains__(self, name: object) -> bool:
        value: Any = self._record
        for step in str(name).split("."):
            if isinstance(value, list):
                value = {"0": next(iter(value), None)}
            if not isinstance(value, dict):
                return False
            value = value.get(step)
        return not isinstance(value, dict | list | None)


def _top_of(record: dict[str, Any]) -> dict[str, Path]:
    return _columns(tuple(key for key in record if type(record[key]) not in (dict, list)))


@lru_cache(maxsize=64)
def _columns(keys: tuple[str, ...]) -> dict[str, Path]:
    return {column_name((key,)): (key,) for key in sorted(keys) if _is_whole(key)}


def _is_whole(key: str) -> bool:
    return key != "" and whole(key) == key and "\0" not in key


def _paths(value: Any, path: Path = ()) -> Iterator[Path]:
    items = value.items() if isinstance(value, dict) else enumerate(value[:1])
    for key, inner in items:
        if type(inner) not in (dict, list):
            if inner is not None:
                yield (*path, key)
        elif len(path) + 1 < _DEEPEST_PATH:
            yield from _paths(inner, (*path, key))
