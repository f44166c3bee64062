"""Reading general text: a paragraph a line, or JSON Lines whose texts are cut at line breaks."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from canen_db.base.errors import CanenError
from canen_db.base.wording import listed
from canen_db.files import limits, sniffing
from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import Input, extension
from canen_db.files.surrogates import whole
from canen_db.ingest import columns
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.table import CUT_OFF, Broken

_FORMATS = "General text is plain text with a paragraph a line, or JSON Lines."

# The lines that WikiExtractor puts around each article.
_WRAPPER = re.compile(r"(?:<doc id=.*|</doc)>\s*")

# Its line in the file, and its text.
Paragraph = tuple[int, str]


@dataclass
class GeneralFile:
    content: FileReader
    is_json: bool
    # The key of the text, in JSON. One that is not given is recognised in the first record.
    key: str | None

    @classmethod
    def opened(cls, one: Input, options: IngestOptions) -> "GeneralFile":
        if one.path is None:
            raise CanenError(f"{_FORMATS} Write the texts of {one.name} to such a file.")
        content = FileReader(one.data, options.encoding)
        container, head = sniffing.container(content)
        is_table = container in ("parquet", "workbook") or extension(one.name) in (".csv", ".tsv")
        if is_table:
            raise CanenError(f"{content} is a table. {_FORMATS} For tweets, leave out --general.")
        if head.lstrip().startswith("<mediawiki"):
            raise CanenError(
                f"{content} is a wiki's dump. Extract its text, as WikiExtractor does."
            )
        # Prose may start with a bracket, as a link in a wiki does.
        is_json = container == "json" and not head.lstrip().startswith("[")
        is_other_json = not is_json and "json" in extension(one.name)
        if is_other_json or re.match(r'\s*(?:\[\s*\{\s*"|\{\s*\n)', head):
            raise CanenError(f"{content} is JSON that is not an object a line. {_FORMATS}")
        if (key := options.map.get("text")) and not is_json:
            raise CanenError(f"{content} is plain text, which has no keys. Leave out --map.")
        return cls(content, is_json, key)

    @property
    def format(self) -> str:
        return f"general text ({'JSON Lines' if self.is_json else 'a paragraph a line'})"

    def __iter__(self) -> Iterator[Paragraph | Broken]:
        for number, line in enumerate(self.content.lines(), 1):
            if len(line) > limits.MAX_RECORD_BYTES:
                yield Broken(number, limits.TOO_LONG, line[: limits.KEPT_OF_OVERSIZE])
            elif self.content.is_cut_off and not line.endswith("\n"):
                yield Broken(number, CUT_OFF, limits.kept(CUT_OFF, line))
            elif self.is_json and line.strip():
                yield from self._in_record(number, line)
            elif not _WRAPPER.fullmatch(line):
                yield from _checked(number, [line])

    def _in_record(self, number: int, line: str) -> Iterator[Paragraph | Broken]:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            fault = "its line is not one JSON object"
        elif isinstance(text := self._text_of(record), str) and text.strip():
            yield from _checked(number, re.split(r"[\r\n]+", whole(text)))
            return
        else:
            fault = f"it has no text at '{self.key}'"
        yield Broken(number, fault, limits.kept(fault, line.rstrip()))

    def _text_of(self, record: dict[str, object]) -> object:
        if self.key is None:
            if not (keys := [key for key in record if columns.names_field(key, "text")]):
                raise CanenError(
                    f"No key of {self.content} is recognised as the text. Its keys are: "
                    f"{listed(record)}. Name it with --map text=KEY."
                )
            self.key = columns.by_name(str(self.content), ["text"], keys)["text"][0]
        found: object = record
        for key in [self.key] if self.key in record else self.key.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        return found


def _checked(number: int, texts: list[str]) -> Iterator[Paragraph | Broken]:
    for text in filter(None, map(str.strip, texts)):
        if len(text) > limits.MAX_TEXT_LENGTH:
            yield Broken(number, limits.TEXT_TOO_LONG, text[: limits.KEPT_OF_OVERSIZE])
        else:
            yield number, text
