"""The package's exception, and the errors that many stages raise."""

import difflib
import re
from collections.abc import Iterable

from canen_db.base.option_names import for_python
from canen_db.base.wording import listed


class CanenError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""

    def __str__(self) -> str:
        return for_python(super().__str__())


def unknown(what: str, name: str, known: Iterable[str]) -> CanenError:
    """Return the error for a name that does not exist, with the nearest name or the choices."""
    by_lower = {choice.lower(): choice for choice in sorted(known)}
    if close := difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.7):
        remedy = f"Did you mean '{by_lower[close[0]]}'?"
    elif by_lower:
        remedy = f"Choose from: {listed(by_lower.values())}."
    else:
        remedy = "There are none yet."
    return CanenError(f"There is no {what} '{name}'. {remedy}")


def check_name(name: str, what: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,62}", name):
        raise CanenError(f"'{name}' cannot name a {what}. Use letters, digits, '_', '-' and '.'.")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
