"""Keeping a text from being run as a formula when a CSV file is opened in a spreadsheet."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# What gets an apostrophe before it. Taking in texts that have some already makes that reversible.
FORMULA = r"'*(?:\s*[=+@-]|[\t\r])"


def guarded(text: "pl.Expr") -> "pl.Expr":
    return text.str.replace(f"^({FORMULA})", "'$1")
