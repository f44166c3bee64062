"""The one exception, and the wording that its messages share."""

import difflib
from collections.abc import Iterable


class CanenError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""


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


def listed(names: Iterable[str], most: int = 40) -> str:
    """Join names with commas, cutting a long list short."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def in_bytes(n: float) -> str:
    """Return '350 MB' or '1.2 GB'."""
    return f"{n / 1e9:,.1f} GB" if n >= 999.5e6 else f"{n / 1e6:.{0 if n >= 9.95e6 else 1}f} MB"


def in_time(seconds: float) -> str:
    """Return '40 seconds', '12 minutes', '3.5 hours' or '2.1 days'."""
    if seconds < 100:
        return counted(max(round(seconds), 1), "second")
    if seconds < 6000:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3600:.1f} hours" if seconds < 172_800 else f"{seconds / 86_400:,.1f} days"


def counted(n: int, noun: str) -> str:
    """Return '1 tweet' or '2,000 tweets'."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
