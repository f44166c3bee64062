"""Taking a region or an author from a file's path."""

import re
import unicodedata
from functools import cache

from canen_db.base.errors import CanenError
from canen_db.files.inputs import without_extensions

_SHORTHANDS = {"file": "{}", "folder": "{}/*"}


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    pattern = _SHORTHANDS.get(pattern, pattern)
    if pattern.count("{}") != 1:
        raise CanenError(
            "A name is taken from 'file', 'folder', or a pattern with {} in its place, such as "
            f"'tweets_{{}}_*.csv' or '{{}}/*/*'. '{pattern}' is none of these."
        )
    spelled = re.escape(pattern).replace(r"\*", "[^/]*").replace(r"\{\}", "([^/]+)")
    return re.compile(f"(?:^|/){spelled}$", re.IGNORECASE)


def name_in(path: str, pattern: str) -> str:
    """Return what stands at the pattern's {} when it is laid over the end of the path."""
    # macOS writes the é of a file's name as two characters.
    path = unicodedata.normalize("NFC", path)
    expression = compiled(pattern)
    if found := expression.search(without_extensions(path)) or expression.search(path):
        return without_extensions(found[1]).strip()
    raise CanenError(f"{path} does not match the pattern '{pattern}'. Leave it out, or widen that.")
