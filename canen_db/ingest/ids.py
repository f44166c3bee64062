"""Ids, and noticing those that have lost their last digits."""

from collections.abc import Sequence

import polars as pl

from canen_db.errors import CanenError

# 1.2316E+18, or a float past 2^53.
_ROUNDED = r"^\d(?:[.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d+$|^\d{16,}[.,]0+$"
# A spreadsheet keeps 15 digits, and can write zeros for the rest. One true id in some hundreds ends
# so too, and it takes this many zeros, over all of a file's ids, to rule out chance.
_TELLING_ZEROS = 12


def plain(field: str) -> pl.Expr:
    """pandas writes the integer 12 as 12.0 in a column that has gaps."""
    value = pl.col(field)
    is_whole = value.str.ends_with(".0") | value.str.ends_with(".00")
    return pl.coalesce(pl.when(is_whole).then(value).str.extract(r"^(\d+)\.0+$"), value)


def refuse_rounded(cells: pl.DataFrame, files: Sequence[str], is_sheet: bool) -> None:
    """`files` names the file of each part. `is_sheet` says that a spreadsheet may have saved it."""
    rounded = {}
    for field in ("tweet_id", "user_id"):
        is_rounded = pl.col(field).str.contains(_ROUNDED)
        found = cells.select("part", "position", field).filter(
            is_rounded | _ends_in_zeros(field) if is_sheet else is_rounded
        )
        if len(found):
            rounded[field] = found.row(0)
    if not rounded:
        return
    field, (part, position, value) = next(iter(rounded.items()))
    raise CanenError(
        f"In {files[part]}, the {field} {value} at position {position} has been rounded, probably "
        "by a spreadsheet, so different ones would be taken for the same. Export the ids as text, "
        f"use another column with {' '.join(f'--map {one}=COLUMN' for one in rounded)}, or none "
        f"with {' '.join(f'--map {one}=' for one in rounded)}."
    )


def _ends_in_zeros(field: str) -> pl.Expr:
    value = pl.col(field)
    is_long = value.str.contains(r"^[0-9]{17,20}$").fill_null(False)
    n_kept = value.str.strip_chars_end("0").str.len_bytes()
    n_zeros = (value.str.len_bytes() - n_kept).filter(is_long & value.is_first_distinct()).sum()
    return is_long & ((n_kept <= 15).filter(is_long).all() & (n_zeros >= _TELLING_ZEROS)).over(
        "part"
    )
