"""JSON Lines: one flat object a line."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from canen_db.errors import CanenError
from canen_db.ingest import files
from canen_db.ingest.table import Record, Table, batched

# Half of an emoji, as a text that was cut short has it. UTF-8 cannot hold it.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")

# Numbers stay text, so that no id is rounded.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False).decode


def read(path: Path, encoding: str, names_text: Callable[[str], bool]) -> Table:
    # A first pass finds the keys, since any of them may first appear on the last line.
    keys: dict[str, None] = {}
    nested: set[str] = set()
    for _, _, record in _objects(path, encoding):
        if record:
            keys.update(dict.fromkeys(record))
            nested.update(key for key, cell in record.items() if type(cell) in (dict, list))
    if not keys:
        raise CanenError(f"{path} is not JSON Lines: no line of it holds one whole JSON object.")
    flat = [key for key in keys if key not in nested]
    columns = [_whole(key) for key in flat]
    records = (
        Record(position, fault="it is not a JSON object", text=line.rstrip("\r\n"))
        if record is None
        else Record(position, [_cell(record.get(key)) for key in flat])
        for position, line, record in _objects(path, encoding)
    )
    return Table("JSON Lines", columns, batched(records, columns), sorted(nested))


def _objects(path: Path, encoding: str) -> Iterator[tuple[int, str, dict[str, Any] | None]]:
    for position, line in enumerate(files.lines(path, encoding), start=1):
        if line.strip():
            try:
                record = _decode(line)
            except (ValueError, RecursionError):
                record = None
            yield position, line, record if isinstance(record, dict) else None


def _cell(cell: str | bool | None) -> str | None:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return cell if cell is None or cell.isascii() else _whole(cell)


def _whole(text: str) -> str:
    return _LONE_SURROGATE.sub("\ufffd", text)
