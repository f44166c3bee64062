"""Reading chat messages from a text file (one per line), a table, or the NUS SMS corpus's XML."""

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

_MAX_MESSAGES = 2_000_000
# The NUS corpus replaces numbers, addresses and other private details with tags such as <#>.
_PLACEHOLDER = re.compile(r"<(?:#|[A-Z]+)>")
_LEADING_DATE = re.compile(r"\W*\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b")


def read(paths: Iterable[object], options: IngestOptions, console: Console) -> pl.Series:
    messages: list[str] = []
    for source in inputs.expand(paths, []):
        texts = list(islice(filter(str.strip, _texts(source, options)), _MAX_MESSAGES + 1))
        small_tables.check_size(source, len(texts), _MAX_MESSAGES)
        if not texts:
            raise CanenError(f"{source.name} has no messages. XML must have <message><text> tags.")
        console.note(f"{source.name}: read {counted(len(texts), 'message')}.")
        messages += texts
    return pl.Series(messages, dtype=pl.String)


def _texts(source: Input, options: IngestOptions) -> Iterator[str]:
    if source.path is not None:
        reader = FileReader(source.data, options.encoding)
        if re.match(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|smsCorpus)", reader.start(100)):
            return _texts_in_xml(reader)
        container, head = sniffing.container(reader)
        top = [line for line in head.splitlines()[:30] if line.strip()]
        has_tabs = 2 * sum("\t" in line for line in top) > len(top)
        is_table = has_tabs or extension(source.name) in (".csv", ".tsv")
        if container == "separated" and not options.map and not is_table:
            if 2 * sum(bool(_LEADING_DATE.match(line)) for line in top) > len(top):
                raise CanenError(
                    f"The lines of {reader} start with dates, as a chat's log does. Remove all but "
                    "the messages or, if it is a table, name their column with --map text=COLUMN."
                )
            return reader.lines()
    return iter(small_tables.read(source, options, _MAX_MESSAGES).frame["text"])


def _texts_in_xml(reader: FileReader) -> Iterator[str]:
    with reader.open() as stream:
        try:
            for _, element in ElementTree.iterparse(stream):
                if element.tag == "message":
                    yield _PLACEHOLDER.sub(" ", element.findtext("text", ""))
                    element.clear()
        except ElementTree.ParseError as error:
            raise CanenError(f"{reader} is damaged or cut off: {error}.") from error
