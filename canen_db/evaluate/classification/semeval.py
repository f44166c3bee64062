"""SemEval's files of tweets and sentiment: an id, perhaps a topic, a label and a text."""

import re
from itertools import islice

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.files import limits, sniffing
from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import Input
from canen_db.files.surrogates import whole
from canen_db.ingest import small_tables

_LINE = re.compile(
    r'\d+\t(?:[^\t]*\t)?[ "]*(positive|negative|neutral|objective|objective-or-neutral)[ "]*\t'
    r"(.*?)(?:\t\w{3} \w{3} \d\d [\d:]{8} \S+ \d{4})?",
    re.IGNORECASE,
)
# What the download script writes for a tweet that is gone.
GONE = "Not Available"
_N_LINES_TRIED = 10
_SCHEMA = {"position": pl.Int64, "text": pl.String, "label": pl.String}


def is_its_layout(content: FileReader) -> bool:
    if sniffing.container(content)[0] != "separated":
        return False
    top = list(islice(filter(str.strip, content.lines()), _N_LINES_TRIED))
    has_header = bool(top) and bool(re.search(r"(?i)\t\"?(?:text|tweet)\"?(?:\t|\s*$)", top[0]))
    return not has_header and 2 * sum(bool(_LINE.match(line)) for line in top) > len(top)


def read(one: Input, content: FileReader, most_rows: int) -> small_tables.Rows:
    """Quotes are unbalanced in these files, so a line is always one row."""
    rows: list[tuple[int, str | None, str]] = []
    remarks = []
    for number, line in enumerate(content.lines(), 1):
        if len(rows) > most_rows:
            raise small_tables.too_many(one, most_rows)
        if (found := _LINE.fullmatch(line.rstrip("\r\n"))) and len(line) <= limits.MAX_TEXT_LENGTH:
            label = "neutral" if "objective" in found[1].lower() else found[1].lower()
            rows.append((number, _unquoted(found[2].strip()) or None, label))
        elif line.strip() and (rows or line[0].isdigit()):
            raise CanenError(
                f"Line {number} of {one.name} is not an id, a sentiment and a text between tabs, "
                f"as the others are: {line.strip()[:100]}"
            )
        elif line.strip():
            remarks.append(f"taken for a title or header: {line.strip()[:100]}")
    if content.is_cut_off:
        raise small_tables.cut_off(one)
    return small_tables.Rows(pl.DataFrame(rows, _SCHEMA, orient="row"), {}, remarks)


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', text) else text


def unescaped(text: str) -> str:
    """Undo what is left of JSON in these files, and in the tables that are made from them."""
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), text)
    return whole(re.sub(r'\\"+', '"', text))
