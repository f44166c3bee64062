"""How a table's values are written for people: on a terminal, on the page and in LaTeX."""

from collections.abc import Sequence
from decimal import Decimal

from canen_db.base.console import printable


def are_numbers(values: Sequence[object]) -> bool:
    return any(type(value) in (int, float, Decimal) for value in values)


def spelled(name: str, values: Sequence[object], null: str = "") -> list[str]:
    """Spell the values of the column that has this name."""
    # Years and ids read badly with commas.
    is_large = any(isinstance(value, int) and abs(value) >= 10_000 for value in values)
    with_commas = is_large and not name.lower().endswith(("id", "key", "seed"))
    return [null if value is None else _spell(value, with_commas) for value in values]


def _spell(value: object, with_commas: bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.001 else f"{value:,.3f}"
    if isinstance(value, int) and with_commas:
        return f"{value:,}"
    return printable(str(value))
