"""Telling a file's container from how it starts. Its name decides nothing."""

import re

from canen_db.base.errors import CanenError
from canen_db.files.file_reader import FileReader

HEAD = 2**16
# How a zip file starts, and so a workbook.
ZIP = b"PK\x03\x04"

# A personal archive's files are scripts that assign an array.
ASSIGNMENT = re.compile(r"\s*(?:window\.YTD|Grailbird)[\w.]*\s*=\s*")
_JSON_START = re.compile(r"""\s*(?:\{\s*["'}]|\[\s*(?:[\[{]|\]\s*$|"?\d{6,}"?\s*[,\]]|null\b|$))""")
_OBJECT_LINE = re.compile(r'\{\s*".*\}|"\{\\".*\}(?:\\[rn])*"')
_OTHERS = {
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook. Save it as .xlsx or CSV",
    rb"(?s).{257}ustar[\x00 ]": "a tar archive. Unpack it, and ingest the folder",
    rb"SQLite format 3\0|(?s:.{8})DUCK": "a database. Export its tweets as Parquet or CSV",
    rb"ARROW1|FEA1": "a Feather file. Save it as Parquet, or pass the frame to Corpus.ingest",
    rb"RD[AX][23]\n|X\n\0\0\0": "saved by R. Write its tweets as Parquet or CSV",
    rb"\x80[\x02-\x05]": "a Python pickle. Load it, and pass the frame to Corpus.ingest",
    rb"(?i)\s*<(?:!doctype|html|\?xml)": "a web page or XML. Check what was downloaded",
}


class EmptyFileError(CanenError):
    """The file is readable and holds nothing. Among the files of a folder, that stops nothing."""


def nothing_in(name: str, what: str, is_cut_off: bool = False) -> CanenError:
    if is_cut_off:
        return CanenError(f"{name} is cut off before its first record ends. Copy it again.")
    return EmptyFileError(f"{name} {what}. Nothing was stored.")


def container(content: FileReader) -> tuple[str, str]:
    """Return 'parquet', 'workbook', 'json' or 'separated', and how the text starts."""
    start = content.start(HEAD)
    if start.startswith(b"PAR1"):
        return "parquet", ""
    if start.startswith(ZIP):
        return "workbook", ""
    for magic, what in _OTHERS.items():
        if re.match(magic, start):
            raise CanenError(f"{content} is {what}.")
    head = start.decode(content.encoding, "replace").removeprefix("\ufeff")
    if "\0" in head[:100]:
        raise CanenError(f"{content} is not plain text. If it is UTF-16, add --encoding utf-16.")
    if len(start) < HEAD and not head.strip():
        raise nothing_in(str(content), "is empty", content.is_cut_off)
    is_json = ASSIGNMENT.match(head) or _JSON_START.match(head) or has_an_object_a_line(head)
    return "json" if is_json else "separated", head


def has_an_object_a_line(head: str) -> bool:
    *lines, _ = head.split("\n", 20)
    lines = [line for line in map(str.rstrip, lines) if line]
    are_objects = (bool(_OBJECT_LINE.fullmatch(line)) for line in lines)
    return bool(lines) and (next(are_objects) or 2 * sum(are_objects) >= len(lines))
