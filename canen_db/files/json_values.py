"""Splitting JSON text into its values so that one broken value never costs another.

The values may be in one or more arrays, on separate lines, or simply concatenated.
"""

import json
import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from typing import Any

from canen_db.base.errors import CanenError
from canen_db.files import limits
from canen_db.files.file_reader import FileReader
from canen_db.files.records import CUT_OFF
from canen_db.files.sniffing import JS_ASSIGNMENT

NOT_JSON = "it is not a JSON object"
_PYTHON_DICT = "it is Python's way of printing a record, not JSON"

_decode = json.JSONDecoder(strict=False).raw_decode
_BETWEEN_VALUES = re.compile(r"[\s,;\[\]\ufeff\x00\x1e]*")
_INDENTED_START = re.compile(r'\{\r?\n[ \t]*"')
# Where a record may start. An object that follows a colon or a bracket is nested in another value.
# Outside an array, an object that follows a comma is nested too.
_START_IN_ARRAY = re.compile(r'(?P<certain>(?<=\n)[ \t]{0,4}\{)|(?<![:\[])(?<![:\[] )\{"')
_START = re.compile(r'(?P<certain>(?<=\n)[ \t]{0,4}\{)|(?<![:\[,])(?<![:\[,] )\{"')
_NESTED_VALUE = re.compile(r":\s*[\[{]")
_KEY = re.compile(r'[{,]\s*"([^"]{1,60})"\s*:')
_MAX_CANDIDATES = 1000
_READ_SIZE = 2**16


@dataclass(frozen=True)
class JsonValue:
    # The value's line, or its number if the file is an array.
    position: int
    text: str
    # Exactly one of these is set: the object, or the reason why the text is rejected.
    parsed: dict[str, Any] | None = None
    fault: str | None = None


def values_of(reader: FileReader, is_array: bool) -> Iterator[JsonValue]:
    with reader.text() as text:
        start = text.read(_READ_SIZE).removeprefix("\ufeff")
        if assignment := JS_ASSIGNMENT.match(start):
            start = start[assignment.end() :]
        scanner = JsonScanner(text.read, start)
        try:
            for number, value in enumerate(scanner, start=1):
                yield replace(value, position=number) if is_array else value
        except OverLimitError as error:
            line, reason = error.args
            raise CanenError(
                f"{reader} cannot be read past the value at line {line}: {reason}. Save its "
                "tweets as one array, or with one tweet per line."
            ) from None
        reader.is_cut_off |= scanner.is_cut_off


class OverLimitError(Exception):
    """A value is over a limit, so the next cannot be found. The arguments are (line, reason)."""


class JsonScanner:
    """Iterates over the values in a text. `read(n)` returns more of the text, or '' at its end."""

    def __init__(self, read: Callable[[int], str], start: str = "") -> None:
        self._buffer, self._read = start, read
        self._cursor = self._n_open_arrays = 0
        self._line = 1
        # The keys of the object with the most keys so far, which show what a record looks like.
        self._record_keys: Set[str] = frozenset()
        # Whether the text ended inside a value or an array.
        self.is_cut_off = False

    def __iter__(self) -> Iterator[JsonValue]:
        while self._skip_to_value():
            line = self._line
            try:
                parsed, end = self._parse(0)
            except RecursionError:
                yield JsonValue(line, self._take(self._find_next_record()), fault=limits.TOO_DEEP)
            except ValueError as error:
                yield self._take_broken_value(line, _is_at_end(error, self._buffer))
            else:
                if isinstance(parsed, dict):
                    self._record_keys = max(self._record_keys, parsed.keys(), key=len)
                    yield JsonValue(line, self._take(end), parsed)
                else:
                    text = self._take(end if self._n_open_arrays else self._find_next_record())
                    yield JsonValue(line, text.rstrip(), fault=NOT_JSON)
        self.is_cut_off |= self._n_open_arrays > 0

    def _take_broken_value(self, line: int, failed_at_end: bool) -> JsonValue:
        text = self._take(self._find_next_record()).rstrip()
        fault = _PYTHON_DICT if text.startswith("{'") else NOT_JSON
        if self._cursor == len(self._buffer):
            if self._n_open_arrays and text.endswith(("}]", "\n]")):
                self._n_open_arrays = 0
            elif failed_at_end:
                self.is_cut_off, fault = True, CUT_OFF
        return JsonValue(line, text.rstrip(","), fault=fault)

    def _skip_to_value(self) -> bool:
        """Move the cursor to the next value, and return whether there is one."""
        while True:
            if len(self._buffer) - self._cursor < _READ_SIZE // 2:
                self._read_more()
            gap = self._take(_BETWEEN_VALUES.match(self._buffer, self._cursor).end())  # type: ignore[union-attr]
            self._n_open_arrays = max(self._n_open_arrays + gap.count("[") - gap.count("]"), 0)
            if self._n_open_arrays > limits.MAX_DEPTH:
                raise OverLimitError(self._line, limits.TOO_DEEP)
            if self._cursor < len(self._buffer) or not self._read_more():
                return self._cursor < len(self._buffer)

    def _parse(self, offset: int) -> tuple[Any, int]:
        while True:
            try:
                return _decode(self._buffer, self._cursor + offset)
            except ValueError as error:
                if not (_is_at_end(error, self._buffer) and self._read_more()):
                    raise

    def _find_next_record(self) -> int:
        """Return the index at which the first record after the broken value at the cursor starts.

        Indentation or a new line marks the start for certain. An object in the middle of a line
        may be nested in the broken value, so it counts only if it looks like the other records.
        """
        if indented := _INDENTED_START.match(self._buffer, self._cursor):
            start = re.compile(f"(?P<certain>{re.escape(indented[0])})")
        else:
            start = _START_IN_ARRAY if self._n_open_arrays else _START
        offset, n_candidates = 1, 0
        while True:
            if not (match := start.search(self._buffer, self._cursor + offset)):
                if not self._read_more():
                    return len(self._buffer)
                continue
            offset = match.start() - self._cursor
            n_candidates += 1
            if match["certain"] or (n_candidates < _MAX_CANDIDATES and self._is_record(offset)):
                return self._cursor + offset
            offset += 1

    def _is_record(self, offset: int) -> bool:
        """Whether the object at this offset parses and has over half of a record's keys."""
        try:
            parsed, _ = self._parse(offset)
        except (ValueError, RecursionError):
            return False
        # If no record has been parsed yet, use the broken value's keys up to its first nesting.
        broken = self._buffer[self._cursor : self._cursor + min(offset, 2000)]
        keys = self._record_keys or set(_KEY.findall(_NESTED_VALUE.split(broken)[0] + ":"))
        return not keys or 2 * len(keys & parsed.keys()) > len(keys)

    def _read_more(self) -> bool:
        """Double the unparsed part of the buffer, and return whether there was more text."""
        n_unparsed = len(self._buffer) - self._cursor
        if not (more := self._read(min(max(n_unparsed, _READ_SIZE), limits.MAX_RECORD_BYTES // 8))):
            return False
        if n_unparsed > limits.MAX_RECORD_BYTES:
            raise OverLimitError(self._line, limits.TOO_LONG)
        self._buffer, self._cursor = self._buffer[self._cursor :] + more, 0
        return True

    def _take(self, end: int) -> str:
        text, self._cursor = self._buffer[self._cursor : end], end
        self._line += text.count("\n")
        return text


def _is_at_end(error: ValueError, text: str) -> bool:
    """Whether parsing failed in the text's last token, which has at most 12 characters."""
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or error.pos > len(text) - 13
    )


def depth(parsed: Any) -> int:
    """Return the number of levels of nested objects and lists."""
    level, n_levels = [parsed], 0
    while nodes := [node for node in level if isinstance(node, dict | list)]:
        level = []
        for node in nodes:
            level += node.values() if isinstance(node, dict) else node
        n_levels += 1
    return n_levels
