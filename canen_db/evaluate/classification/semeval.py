"""Reading SemEval's sentiment files. A line has an id, an optional topic, a label and a text."""

import re
from itertools import islice

import polars as pl

from canen_db.base.errors import CanenError
from canen_db.files import limits, sniffing, surrogates
from canen_db.files.csv_dialect import QUOTED_CELL
from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import Input
from canen_db.ingest.small_tables import SmallTable, check_size

# The text that SemEval's download script writes for a deleted tweet.
UNAVAILABLE = "Not Available"

_LINE = re.compile(
    r'\d+\t(?:[^\t]*\t)?[ "]*(positive|negative|neutral|objective|objective-or-neutral)[ "]*\t'
    r"(.*?)(?:\t\w{3} \w{3} \d\d [\d:]{8} \S+ \d{4})?",
    re.IGNORECASE,
)
_SCHEMA = {"position": pl.Int64, "text": pl.String, "label": pl.String}


def is_semeval_file(reader: FileReader) -> bool:
    """Whether the file has no header, and most of its first ten lines have SemEval's layout."""
    if sniffing.container(reader)[0] != "separated":
        return False
    top = list(islice(filter(str.strip, reader.lines()), 10))
    has_header = bool(top) and bool(re.search(r"(?i)\t\"?(?:text|tweet)\"?(?:\t|\s*$)", top[0]))
    return not has_header and 2 * sum(bool(_LINE.match(line)) for line in top) > len(top)


def read(source: Input, reader: FileReader, max_rows: int) -> SmallTable:
    """Read one row per line. A CSV parser would fail, because the quotes are unbalanced."""
    rows: list[tuple[int, str | None, str]] = []
    warnings = []
    for number, line in enumerate(reader.lines(), 1):
        check_size(source, len(rows), max_rows)
        if (match := _LINE.fullmatch(line.rstrip("\r\n"))) and len(line) <= limits.MAX_TEXT_LENGTH:
            label, text = match[1].lower(), match[2].strip()
            if QUOTED_CELL.fullmatch(text):
                text = text[1:-1].replace('""', '"')
            rows.append((number, text or None, "neutral" if "objective" in label else label))
        elif line.strip() and (rows or line[0].isdigit()):
            raise CanenError(
                f"Line {number} of {source.name} should have an id, a sentiment and a text, "
                f"separated by tabs: {line.strip()[:100]}"
            )
        elif line.strip():
            warnings.append(f"skipped a title or header: {line.strip()[:100]}")
    reader.refuse_if_cut_off()
    return SmallTable(pl.DataFrame(rows, _SCHEMA, orient="row"), {}, warnings)


def unescape(text: str) -> str:
    """Undo the JSON escapes that remain in SemEval's files and in tables made from them."""
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)
    return surrogates.repair(re.sub(r'\\"+', '"', text))
