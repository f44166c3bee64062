"""Ids, and noticing those that have lost their last digits."""

from collections.abc import Collection, Mapping, Sequence

import polars as pl

from canen_db.base.errors import CanenError

FIELDS = ("tweet_id", "user_id")
# How many distinct long ids of a file are looked at.
SAMPLE = 100

# 1.2316E+18, or a float past 2^53.
_FLOAT = r"^\d(?:[.,]\d+)?[eE]\+\d+$|^\d[.,]\d+[eE]\d+$|^\d{16,}[.,]0+$"
# A spreadsheet keeps 15 digits, and can write zeros for the rest. One true id in some hundreds ends
# so too, and it takes this many zeros, on most ids, to rule out chance.
_TELLING_ZEROS = 12


def plain(field: str) -> pl.Expr:
    """pandas writes the integer 12 as 12.0 in a column that has gaps."""
    value = pl.col(field)
    is_whole = value.str.ends_with(".0") | value.str.ends_with(".00")
    return pl.coalesce(pl.when(is_whole).then(value).str.extract(r"^(\d+)\.0+$"), value)


def refuse_floats(cells: pl.DataFrame, files: Sequence[str]) -> None:
    """`files` names the file of each part."""
    found = {field: cells[field].str.contains(_FLOAT).arg_true() for field in FIELDS}
    if fields := [field for field in FIELDS if len(found[field])]:
        row = cells.row(found[fields[0]][0], named=True)
        raise _rounded(
            files[row["part"]], fields, f"{row[fields[0]]} at position {row['position']}"
        )


def sample(field: str) -> pl.Expr:
    """Return some of the ids that are too long for a float."""
    value = pl.col(field)
    return (
        value.filter(value.str.len_bytes().is_between(17, 20))
        .unique(maintain_order=True)
        .head(SAMPLE)
    )


def refuse_zeros(file: str, samples: Mapping[str, Collection[str]]) -> None:
    """Refuse ids that a spreadsheet has filled up with zeros."""
    zeroed = {
        field: sorted(one for one in some if one.isdigit() and len(one.rstrip("0")) <= 15)
        for field, some in samples.items()
    }
    if fields := [
        field
        for field, some in zeroed.items()
        if 2 * len(some) > len(samples[field])
        and sum(len(one) - len(one.rstrip("0")) for one in some) >= _TELLING_ZEROS
    ]:
        raise _rounded(file, fields, zeroed[fields[0]][0])


def were_floats(some: Collection[str]) -> bool:
    """Whether ids have been through floats. Half of Twitter's own come out of that unchanged."""
    return len(some) >= SAMPLE and all(
        one.isascii() and one.isdigit() and int(float(one)) == int(one) for one in some
    )


def _rounded(file: str, fields: Sequence[str], example: str) -> CanenError:
    return CanenError(
        f"In {file}, the {fields[0]} {example} has been rounded, by a spreadsheet or as a float, "
        "so different ones would be taken for the same. Keep the ids as text, use another column "
        f"with {' '.join(f'--map {one}=COLUMN' for one in fields)}, or none with "
        f"{' '.join(f'--map {one}=' for one in fields)}."
    )
