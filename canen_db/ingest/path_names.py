"""Taking a region or an author from a file's path, for --region-from and --author-from."""

import re
import unicodedata
from functools import cache

from canen_db.base.errors import CanenError
from canen_db.files.inputs import Input, without_extensions

_SHORTHANDS = {"file": "{}", "folder": "{}/*"}


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    pattern = _SHORTHANDS.get(pattern, pattern)
    if pattern.count("{}") != 1:
        raise CanenError(
            f"Cannot take a name from '{pattern}'. Give 'file', 'folder', or a pattern with {{}} "
            "where the name is, such as 'tweets_{}_*.csv' or '{}/*/*'."
        )
    regex = re.escape(pattern).replace(r"\*", "[^/]*").replace(r"\{\}", "([^/]+)")
    return re.compile(f"(?:^|/){regex}$", re.IGNORECASE)


def name_of(source: Input, pattern: str | None) -> str | None:
    """Match the pattern against the end of the input's path, and return the text at its {}."""
    if pattern is None:
        return None
    if source.path is None:
        raise CanenError(f"{source.name} has no path to take a name from. Use --map or --region.")
    # macOS stores é in a file name as two characters.
    path = unicodedata.normalize("NFC", source.path)
    regex = compile_pattern(pattern)
    if match := regex.search(without_extensions(path)) or regex.search(path):
        return without_extensions(match[1]).strip()
    raise CanenError(f"{path} does not match the pattern '{pattern}'. Change the pattern or path.")
