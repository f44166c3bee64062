"""How the values in a table are written for people."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from canen_db.base.console import printable


def are_numbers(values: Sequence[object]) -> bool:
    return any(type(value) in (int, float, Decimal) for value in values)


def join_list(value: object) -> object:
    """Return a list as text with commas, and any other value unchanged."""
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def format_column(name: str, values: Sequence[object], null: str = "") -> list[str]:
    """Format a column's values. Integers get thousands separators, except for years and ids."""
    is_large = any(isinstance(value, int) and abs(value) >= 10_000 for value in values)
    with_commas = is_large and not name.lower().endswith(("id", "key", "seed"))
    return [null if value is None else _format_value(value, with_commas) for value in values]


def format_range(values: Iterable[float], digits: int = 3) -> str:
    """Return 'MINIMUM to MAXIMUM', or one number if they round to the same."""
    ordered = sorted(values)
    low, high = f"{ordered[0]:.{digits}f}", f"{ordered[-1]:.{digits}f}"
    return low if low == high else f"{low} to {high}"


def _format_value(value: object, with_commas: bool) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.001 else f"{value:,.3f}"
    if isinstance(value, int) and with_commas:
        return f"{value:,}"
    return printable(str(value))
