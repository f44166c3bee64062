"""One reader a container. Each gives a `Table`."""

from collections.abc import Callable

from canen_db.files import sniffing
from canen_db.files.file_reader import FileReader
from canen_db.files.inputs import Input
from canen_db.ingest.options import IngestOptions
from canen_db.ingest.readers import arrow, delimited, json_file
from canen_db.ingest.table import Table


def read(one: Input, options: IngestOptions) -> tuple[Table, Callable[[], bool]]:
    """Return the table, and what tells, once its parts are read, whether it was cut off."""
    if one.path is None:
        return arrow.read_frame(one.name, one.data), lambda: False
    content = FileReader(one.data, options.encoding)
    match sniffing.container(content):
        case "parquet", _:
            table = arrow.read_parquet(content)
        case "workbook", _:
            from canen_db.ingest.readers import workbook

            table = workbook.read(content, options.map, options.sheet)
        case "json", head:
            table = json_file.read(content, head, options)
        case _:
            table = delimited.read(content, options.map)
    return table, lambda: content.is_cut_off
