"""Cutting JSON text into its values, so that a broken one costs no other.

The values may be in one array or several, a line each, or simply one after another.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from canen_db.errors import CanenError
from canen_db.ingest import limits
from canen_db.ingest.content import Content
from canen_db.ingest.readers.sniffing import ASSIGNMENT
from canen_db.ingest.table import CUT_OFF

NOT_JSON = "it is not a JSON object"

_decode = json.JSONDecoder(strict=False).raw_decode
_BETWEEN = re.compile(r"[\s,;\[\]\ufeff\x00\x1e]*")
_OPENING = re.compile(r'\{(\s*)"[^"\n]{0,100}"')
_WINDOW = 2**18


@dataclass(frozen=True)
class Value:
    # Its line, or its number if the file is an array.
    position: int
    text: str
    # The object, or else what is wrong with the text.
    parsed: dict[str, Any] | None = None
    fault: str | None = None


def values_of(content: Content, is_array: bool) -> Iterator[Value]:
    with content.text() as text:
        start = text.read(_WINDOW).removeprefix("\ufeff")
        if assignment := ASSIGNMENT.match(start):
            start = start[assignment.end() :]
        scanner = Scanner(start, text.read)
        try:
            for number, value in enumerate(scanner, start=1):
                yield replace(value, position=number) if is_array else value
        except _TooLongError as error:
            raise CanenError(
                f"{content} cannot be read past line {error}: a value there is over "
                f"{limits.LONGEST_RECORD // 2**20} MB, the limit for a record. Save its tweets as "
                "one array, or one a line."
            ) from None
        content.is_cut_off |= scanner.is_cut_off


class _TooLongError(Exception):
    """A value is over the limit, and there is no telling where the next one starts."""


class Scanner:
    """Iterates over the values of a text. `read(n)` gives more of it, and '' at its end."""

    def __init__(self, start: str, read: Callable[[int], str] = lambda _: "") -> None:
        self._text, self._read = start, read
        self._at = self._depth = 0
        self._line = 1
        # Whether the text ended inside a value or an array.
        self.is_cut_off = False

    def __iter__(self) -> Iterator[Value]:
        while self._skip_to_value():
            line = self._line
            try:
                parsed, end = self._parse()
            except RecursionError:
                yield Value(line, self._take(self._next_value()), fault=limits.TOO_DEEP)
            except ValueError as error:
                end = self._next_value()
                is_cut = end == len(self._text) and _ran_out(error, self._text)
                self.is_cut_off |= is_cut
                fault = CUT_OFF if is_cut else NOT_JSON
                if self._text.startswith("{'", self._at):
                    fault = "it is Python's way of printing a record, not JSON"
                text = self._take(end)
                # Its closing bracket went with it.
                self._depth -= text.rstrip().endswith("]") and end == len(self._text)
                yield Value(line, text.rstrip(", \r\n"), fault=fault)
            else:
                if isinstance(parsed, dict):
                    yield Value(line, self._take(end), parsed)
                else:
                    text = self._take(end if self._depth else max(end, self._next_value()))
                    yield Value(line, text.rstrip(), fault=NOT_JSON)
        self.is_cut_off |= self._depth > 0

    def _skip_to_value(self) -> bool:
        while True:
            if len(self._text) - self._at < _WINDOW // 2:
                self._extend()
            between = self._take(_BETWEEN.match(self._text, self._at).end())  # type: ignore[union-attr]
            self._depth = max(self._depth + between.count("[") - between.count("]"), 0)
            if self._at < len(self._text) or not self._extend():
                return self._at < len(self._text)

    def _parse(self) -> tuple[Any, int]:
        while True:
            try:
                return _decode(self._text, self._at)
            except ValueError as error:
                if not (_ran_out(error, self._text) and self._extend()):
                    raise

    def _next_value(self) -> int:
        """Return where the value after a broken one starts, going by how this one does."""
        opening = _OPENING.match(self._text, self._at)
        if opening and "\n" in opening[1]:
            pattern = re.escape("{" + opening[1] + '"')
        else:
            pattern = r"(?<=\n)[ \t]{0,4}\{"
            if opening:
                # After a colon it is inside this one, and so after a comma outside any array.
                before = r":\[" if self._depth else r":\[,"
                pattern += rf"|(?<![{before}])(?<![{before}] ){re.escape(opening[0])}"
        starts = re.compile(pattern)
        while not (found := starts.search(self._text, self._at + 1)):
            if not self._extend():
                return len(self._text)
        return found.start()

    def _extend(self) -> bool:
        """Read more, doubling what is held of the current value."""
        held = len(self._text) - self._at
        if not (more := self._read(min(max(held, _WINDOW), limits.LONGEST_RECORD // 8))):
            return False
        if held > limits.LONGEST_RECORD:
            raise _TooLongError(self._line)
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
