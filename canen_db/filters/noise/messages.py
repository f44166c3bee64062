"""Reading conversational messages: a message a line, a table, or the NUS SMS corpus's XML."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.etree import ElementTree

import polars as pl

from canen_db.base.console import Console
from canen_db.base.errors import CanenError
from canen_db.base.wording import counted
from canen_db.files import inputs, sniffing
from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import Input, extension
from canen_db.ingest import small_tables
from canen_db.ingest.options import IngestOptions

MOST_MESSAGES = 2_000_000
# What the NUS corpus has in the place of a number, an address and the like.
_PLACEHOLDER = re.compile(r"<(?:#|[A-Z]+)>")
_DATED = re.compile(r"\W*\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b")


def read(given: Iterable[object], options: IngestOptions, console: Console) -> pl.Series:
    messages = [pl.Series([], dtype=pl.String)]
    for one in inputs.expand(given, []):
        texts = list(islice(filter(str.strip, _texts(one, options)), MOST_MESSAGES + 1))
        if len(texts) > MOST_MESSAGES:
            raise small_tables.too_many(one, MOST_MESSAGES)
        if not texts:
            raise CanenError(f"{one.name} has no messages. In XML, each is a <message>'s <text>.")
        console.note(f"{one.name}: read {counted(len(texts), 'message')}.")
        messages.append(pl.Series(texts, dtype=pl.String))
    return pl.concat(messages)


def _texts(one: Input, options: IngestOptions) -> Iterator[str]:
    if one.path is not None:
        content = FileReader(one.data, options.encoding)
        if re.match(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|smsCorpus)", content.start(100)):
            return _in_xml(content)
        container, head = sniffing.container(content)
        top = [line for line in head.splitlines()[:30] if line.strip()]
        is_table = extension(one.name) in (".csv", ".tsv") or 2 * sum(
            "\t" in line for line in top
        ) > len(top)
        if container == "separated" and not options.map and not is_table:
            if 2 * sum(bool(_DATED.match(line)) for line in top) > len(top):
                raise CanenError(
                    f"The lines of {content} start with dates, as a chat's log does. Leave only "
                    "the messages in it or, in a table, name their column with --map text=COLUMN."
                )
            return content.lines()
    rows = small_tables.read(one, options, lambda _: {}, MOST_MESSAGES)
    return iter(rows.frame["text"])


def _in_xml(content: FileReader) -> Iterator[str]:
    with content.open() as stream:
        try:
            for _, element in ElementTree.iterparse(stream):
                if element.tag == "message":
                    yield _PLACEHOLDER.sub(" ", element.findtext("text", ""))
                    element.clear()
        except ElementTree.ParseError as error:
            raise CanenError(f"{content} is damaged or cut off: {error}.") from error
