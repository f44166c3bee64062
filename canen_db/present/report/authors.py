"""What in a database could identify an author: handles, and keys of `extra`."""

import re
from functools import cache, cached_property

from canen_db.store.database import Connection
from canen_db.store.rows import column, value
from canen_db.store.sql_files import query

# Shorter handles and ids are too like ordinary words and numbers to be looked for in other text.
SHORTEST_HANDLE, SHORTEST_NUMBER = 3, 5
_LONGEST_HANDLE = 64

_HANDLE_KEY = re.compile(
    r"(?i)(?:screen|user|author|account).?(?:name|id)|handle|^(?:user|author|acc(?:oun)?t)$"
)
_PERSONAL_KEY = re.compile(
    r"(?i)^(?:full|real|first|last|display|nick|sur)?.?name$|mention|mail|ur[il]|(?:\b|_)d?ids?\b"
)
# Where a handle can start or end inside a longer text, as in 'not_ann' or 'teamAnn'.
_BOUNDARY = re.compile(r"^|$|(?<=[\W_])|(?=[\W_])|(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=\D)")


class Authors:
    """The connection must stay open while this is used. Nothing is read until it is needed."""

    def __init__(self, con: Connection) -> None:
        self._con = con
        self.is_personal_key = cache(self._is_personal_key)

    def named_in(self, text: str) -> set[str]:
        """Return the ids and handles of the corpus's authors that a text holds, in lower case."""
        # In a pattern such as '\bann\b', the letter after a backslash is not part of the word.
        if "\\" in text:
            text += " " + re.sub(r"\\[a-zA-Z]", " ", text)
        cuts = sorted({found.start() for found in _BOUNDARY.finditer(text)})
        pieces = {
            text[start:end].lower()
            for number, start in enumerate(cuts)
            for end in cuts[number + 1 : number + 1 + _LONGEST_HANDLE]
            if end - start >= (SHORTEST_NUMBER if text[start:end].isdigit() else SHORTEST_HANDLE)
        }
        return pieces & self._handles if pieces else set()

    @cached_property
    def _handles(self) -> set[str]:
        keys = filter(_HANDLE_KEY.search, column(self._con, query("present/keys_of_extra")))
        handles = set(column(self._con, "select distinct lower(user_id) from tweets"))
        for key in keys:
            in_extra = "select distinct lower(ltrim(extra ->> ?, '@')) from tweets"
            handles.update(column(self._con, in_extra, [_pointer(key)]))
        return handles

    def _is_personal_key(self, key: str) -> bool:
        """Whether a key's values may name people, by its name or because few authors share one."""
        if _HANDLE_KEY.search(key) or _PERSONAL_KEY.search(key):
            return True
        return bool(value(self._con, query("present/is_unique_to_authors"), [_pointer(key)]))


def _pointer(key: str) -> str:
    """Return a JSON pointer, in which a key may have any characters."""
    return "/" + key.replace("~", "~0").replace("/", "~1")
