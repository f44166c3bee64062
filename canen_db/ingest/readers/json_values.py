"""Cutting JSON text into its values, so that a broken one costs no other.

The values may be in one array or several, a line each, or simply one after another.
"""

import json
import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from typing import Any

from canen_db.base.errors import CanenError
from canen_db.files import limits
from canen_db.files.file_reader import FileReader
from canen_db.files.sniffing import ASSIGNMENT
from canen_db.ingest.table import CUT_OFF

NOT_JSON = "it is not a JSON object"

_decode = json.JSONDecoder(strict=False).raw_decode
_BETWEEN = re.compile(r"[\s,;\[\]\ufeff\x00\x1e]*")
_INDENTED = re.compile(r'\{\r?\n[ \t]*"')
# After a colon or a bracket an object is inside another, and so after a comma outside any array.
_STARTS_IN_ARRAY = re.compile(r'(?P<sure>(?<=\n)[ \t]{0,4}\{)|(?<![:\[])(?<![:\[] )\{"')
_STARTS = re.compile(r'(?P<sure>(?<=\n)[ \t]{0,4}\{)|(?<![:\[,])(?<![:\[,] )\{"')
_NESTING = re.compile(r":\s*[\[{]")
_KEY = re.compile(r'[{,]\s*"([^"]{1,60})"\s*:')
_MOST_TRIES = 1000
_WINDOW = 2**16


@dataclass(frozen=True)
class Value:
    # Its line, or its number if the file is an array.
    position: int
    text: str
    # The object, or else what is wrong with the text.
    parsed: dict[str, Any] | None = None
    fault: str | None = None


def values_of(content: FileReader, is_array: bool) -> Iterator[Value]:
    with content.text() as text:
        start = text.read(_WINDOW).removeprefix("\ufeff")
        if assignment := ASSIGNMENT.match(start):
            start = start[assignment.end() :]
        scanner = Scanner(text.read, start)
        try:
            for number, value in enumerate(scanner, start=1):
                yield replace(value, position=number) if is_array else value
        except OverLimitError as error:
            line, reason = error.args
            raise CanenError(
                f"{content} cannot be read past the value at line {line}: {reason}. Save its "
                "tweets as one array, or one a line."
            ) from None
        content.is_cut_off |= scanner.is_cut_off


class OverLimitError(Exception):
    """There is no telling where the next value starts. The arguments are the line and reason."""


class Scanner:
    """Iterates over the values of a text. `read(n)` gives more of it, and '' at its end."""

    def __init__(self, read: Callable[[int], str], start: str = "") -> None:
        self._text, self._read = start, read
        self._at = self._depth = 0
        self._line = 1
        # The keys of the fullest object so far.
        self._keys: Set[str] = frozenset()
        # Whether the text ended inside a value or an array.
        self.is_cut_off = False

    def __iter__(self) -> Iterator[Value]:
        while self._skip_to_value():
            line = self._line
            try:
                parsed, end = self._parse(0)
            except RecursionError:
                yield Value(line, self._take(self._next_value()), fault=limits.TOO_DEEP)
            except ValueError as error:
                yield self._broken(line, _ran_out(error, self._text))
            else:
                if isinstance(parsed, dict):
                    self._keys = max(self._keys, parsed.keys(), key=len)
                    yield Value(line, self._take(end), parsed)
                else:
                    text = self._take(end if self._depth else self._next_value())
                    yield Value(line, text.rstrip(), fault=NOT_JSON)
        self.is_cut_off |= self._depth > 0

    def _broken(self, line: int, ran_out: bool) -> Value:
        text = self._take(self._next_value()).rstrip()
        fault = (
            "it is Python's way of printing a record, not JSON" if text[:2] == "{'" else NOT_JSON
        )
        if self._at == len(self._text):
            if self._depth and text.endswith(("}]", "\n]")):
                self._depth = 0
            elif ran_out:
                self.is_cut_off, fault = True, CUT_OFF
        return Value(line, text.rstrip(","), fault=fault)

    def _skip_to_value(self) -> bool:
        while True:
            if len(self._text) - self._at < _WINDOW // 2:
                self._extend()
            between = self._take(_BETWEEN.match(self._text, self._at).end())  # type: ignore[union-attr]
            self._depth = max(self._depth + between.count("[") - between.count("]"), 0)
            if self._depth > limits.DEEPEST:
                raise OverLimitError(self._line, limits.TOO_DEEP)
            if self._at < len(self._text) or not self._extend():
                return self._at < len(self._text)

    def _parse(self, offset: int) -> tuple[Any, int]:
        while True:
            try:
                return _decode(self._text, self._at + offset)
            except ValueError as error:
                if not (_ran_out(error, self._text) and self._extend()):
                    raise

    def _next_value(self) -> int:
        """Return where the value after a broken one starts.

        Indented JSON shows that by its indentation, and JSON Lines by a new line. Within a line, an
        object must parse and look like the others, or it may be a piece of the broken one.
        """
        if indented := _INDENTED.match(self._text, self._at):
            starts = re.compile(f"(?P<sure>{re.escape(indented[0])})")
        else:
            starts = _STARTS_IN_ARRAY if self._depth else _STARTS
        offset, n_tried = 1, 0
        while True:
            if not (found := starts.search(self._text, self._at + offset)):
                if not self._extend():
                    return len(self._text)
                continue
            offset = found.start() - self._at
            n_tried += 1
            if found["sure"] or (n_tried < _MOST_TRIES and self._is_record(offset)):
                return self._at + offset
            offset += 1

    def _is_record(self, offset: int) -> bool:
        try:
            parsed, _ = self._parse(offset)
        except (ValueError, RecursionError):
            return False
        # With no whole record to go by, there are the keys before the broken one's first bracket.
        start = _NESTING.split(self._text[self._at : self._at + min(offset, 2000)], maxsplit=1)[0]
        keys = self._keys or set(_KEY.findall(start + ":"))
        return not keys or 2 * len(keys & parsed.keys()) > len(keys)

    def _extend(self) -> bool:
        """Read more, doubling what is held of the current value."""
        held = len(self._text) - self._at
        if not (more := self._read(min(max(held, _WINDOW), limits.MAX_RECORD_BYTES // 8))):
            return False
        if held > limits.MAX_RECORD_BYTES:
            raise OverLimitError(self._line, limits.TOO_LONG)
        self._text, self._at = self._text[self._at :] + more, 0
        return True

    def _take(self, end: int) -> str:
        taken, self._at = self._text[self._at : end], end
        self._line += taken.count("\n")
        return taken


def _ran_out(error: ValueError, text: str) -> bool:
    """Whether the text may just end too soon. The longest token is an escaped emoji."""
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated") or error.pos > len(text) - 13
    )


def depth(parsed: Any) -> int:
    """Return how many objects and lists lie inside one another."""
    level, n_levels = [parsed], 0
    while level := [one for one in level if isinstance(one, dict | list)]:
        level = [
            inner for one in level for inner in (one.values() if isinstance(one, dict) else one)
        ]
        n_levels += 1
    return n_levels
