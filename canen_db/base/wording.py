"""Formatting lists, sizes, durations and counts for messages."""

from collections.abc import Iterable


def listed(names: Iterable[str], limit: int = 40) -> str:
    """Join names with commas. Beyond the limit, end with 'and 3 more'."""
    names = list(names)
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def format_bytes(n: float) -> str:
    """Return '350 MB' or '1.2 GB'."""
    return f"{n / 1e9:,.1f} GB" if n >= 999.5e6 else f"{n / 1e6:.{0 if n >= 9.95e6 else 1}f} MB"


def format_duration(seconds: float) -> str:
    """Return '40 seconds', '12 minutes', '3.5 hours' or '2.1 days'."""
    if seconds < 100:
        return counted(max(round(seconds), 1), "second")
    if seconds < 6000:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3600:.1f} hours" if seconds < 172_800 else f"{seconds / 86_400:,.1f} days"


def testset_label(name: str, is_synthetic: bool) -> str:
    """Return a test set's name for display. A synthetic set is always labelled as such."""
    return f"{name} (synthetic)" if is_synthetic else name


def counted(n: int, noun: str, plural: str | None = None) -> str:
    """Return '1 tweet' or '2,000 tweets'."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"
