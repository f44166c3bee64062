"""Reading conversational messages: a message a line, a table, or the NUS SMS corpus's XML."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.etree import ElementTree

import polars as pl

from canen_db.errors import CanenError, counted
from canen_db.ingest import inputs, small_tables
from canen_db.ingest.content import Content
from canen_db.ingest.inputs import Input, extension
from canen_db.ingest.options import Options
from canen_db.ingest.readers import sniffing
from canen_db.reporter import Reporter

MOST_MESSAGES = 2_000_000
# What the NUS corpus has in the place of a number, an address and the like.
_PLACEHOLDER = re.compile(r"<(?:#|[A-Z]+)>")


def read(given: Iterable[object], options: Options, reporter: Reporter) -> pl.Series:
    messages = [pl.Series([], dtype=pl.String)]
    for one in inputs.expand(given, []):
        texts = list(islice(filter(str.strip, _texts(one, options)), MOST_MESSAGES + 1))
        if len(texts) > MOST_MESSAGES:
            raise small_tables.too_many(one, MOST_MESSAGES)
        reporter.note(f"{one.name}: read {counted(len(texts), 'message')}.")
        messages.append(pl.Series(texts, dtype=pl.String))
    return pl.concat(messages)


def _texts(one: Input, options: Options) -> Iterator[str]:
    if one.path is not None:
        content = Content(one.content, options.encoding)
        if re.match(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|smsCorpus)", content.start(100)):
            return _in_xml(content)
        is_plain = sniffing.container(content)[0] == "separated" and not options.map
        if is_plain and extension(one.name) not in (".csv", ".tsv"):
            return content.lines()
    rows = small_tables.read(one, options, lambda _: {}, MOST_MESSAGES)
    return iter(rows.frame["text"])


def _in_xml(content: Content) -> Iterator[str]:
    with content.open() as stream:
        try:
            for _, element in ElementTree.iterparse(stream):
                if element.tag == "message":
                    yield _PLACEHOLDER.sub(" ", element.findtext("text", ""))
                    element.clear()
        except ElementTree.ParseError as error:
            raise CanenError(f"{content} is damaged or cut off: {error}.") from error
