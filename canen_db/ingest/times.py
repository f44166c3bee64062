"""Reading times, however they are spelled, as UTC."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal

import polars as pl

from canen_db.base.errors import CanenError

# From cells to what a clock showed, `day_first` and `month_first`, and whether that `is_local`.
_Reader = Callable[[pl.Series], pl.DataFrame]

_UTC = pl.Datetime("us")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_CLOCK = (
    r"(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?"
    r" ?(?<half>[ap]m)? ?(?<utc>z|utc|gmt)? ?(?:(?<sign>[+-])(?<hours>\d\d):?(?<minutes>\d\d)?)?"
)
_THEN_CLOCK = rf"(?:(?:t|,? | at ){_CLOCK})?"
_YEAR = r"(?<year>\d{4}|\d\d)"

# Day and month in either order: 03/04/2020.
_EITHER_ORDER = rf"(?<day>\d\d?)[-/.](?<month>\d\d?)[-/.]{_YEAR}{_THEN_CLOCK}"
_SPELLINGS = (
    rf"(?<year>\d{{4}})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?){_THEN_CLOCK}",
    rf"{_WEEKDAY}(?<month>[a-z]{{3}}) (?<day>\d\d?) {_CLOCK} (?<year>\d{{4}})",  # Twitter's
    rf"{_WEEKDAY}(?<day>\d\d?)[- ](?<month>[a-z]{{3}})[a-z]*\.?[- ]{_YEAR}{_THEN_CLOCK}",
    rf"{_WEEKDAY}(?<month>[a-z]{{3}})[a-z]*\.? (?<day>\d\d?),? {_YEAR}{_THEN_CLOCK}",
    rf"(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d){_THEN_CLOCK}",
)

# Microseconds in the unit of an epoch time with this many digits. From 2001 to 2033 it starts with
# a 1, which tells it from 2020030410. A tweet's id has 18 or 19, so nanoseconds are not guessed at.
_EPOCH_UNITS = {10: 1_000_000, 13: 1000, 16: 1}

# The API's own spellings, which are worth a quicker reader.
_COMMON = ("%a %b %d %H:%M:%S +0000 %Y", "%Y-%m-%dT%H:%M:%S%.fZ")

# The --date-format of a spreadsheet's count of days, such as 43831.5.
_EXCEL = "excel"


def check(date_format: str | None, timezone: str | None) -> None:
    if date_format and "%Z" in date_format:
        raise CanenError(
            "A zone's name (%Z) is ambiguous, and would be ignored. Use %z for offsets such as "
            "-0500, or write the name itself in the format and give --timezone."
        )
    if date_format and date_format.lower() != _EXCEL:
        try:
            pl.Series([""]).str.to_datetime(date_format, strict=False)
        except pl.exceptions.PolarsError as error:
            raise _not_a_format(date_format, f" ({error})") from error
        if "%" not in date_format:
            raise _not_a_format(date_format, "")
    # To the time zone database, EST has no summer time and CET has: neither may be what is meant.
    if timezone is not None and not ((timezone == "UTC" or "/" in timezone) and _is_zone(timezone)):
        raise CanenError(
            f"There is no time zone '{timezone}'. Name a place, as in --timezone America/Toronto."
        )


def _not_a_format(date_format: str, why: str) -> CanenError:
    return CanenError(f"'{date_format}' is not a date format{why}. One is '%d/%m/%Y %H:%M'.")


def _is_zone(name: str) -> bool:
    try:
        pl.Series(dtype=_UTC).dt.replace_time_zone(name)
    except pl.exceptions.PolarsError:
        return False
    return True


def read(cells: pl.Series, date_format: str | None, timezone: str | None) -> pl.DataFrame:
    """Return each time in UTC, read `day_first` and `month_first`: null where it cannot be.

    The two differ only for a spelling such as 03/04/2020, and the whole file must show which is
    meant. `order` is the one that a date allows, or 'either'. `day_first_twice` and
    `month_first_twice` mark the hour that repeats when the clocks go back.
    """
    if isinstance(cells.dtype, pl.Datetime):
        clocks = _as_stored(cells)
    else:
        clocks = _by_first_that_fits(cells, _readers(date_format))
    day_first, month_first = pl.col("day_first"), pl.col("month_first")
    is_either = (day_first != month_first).fill_null(False)
    order = pl.coalesce(
        pl.when(is_either).then(pl.lit("either")),
        pl.when(day_first.is_not_null() & month_first.is_null()).then(pl.lit("day")),
        pl.when(day_first.is_null() & month_first.is_not_null()).then(pl.lit("month")),
    )
    times: dict[str, pl.Expr] = {}
    for name in ("day_first", "month_first"):
        time, is_twice = pl.col(name), pl.lit(False)
        if timezone:
            earlier = _localised(time, timezone, "earliest")
            is_twice = (earlier != _localised(time, timezone, "latest")).fill_null(False)
            # A time that the clocks skipped must not leave the other order standing alone.
            next_hour = _localised(time + pl.duration(hours=1), timezone, "earliest")
            time = pl.coalesce(earlier, pl.when(is_either).then(next_hour))
        times |= {name: time, f"{name}_twice": is_twice}
    return clocks.select("is_local", order=order, **times)


def _localised(time: pl.Expr, timezone: str, which: Literal["earliest", "latest"]) -> pl.Expr:
    local = time.dt.replace_time_zone(timezone, ambiguous=which, non_existent="null")
    in_utc = local.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return pl.when("is_local").then(in_utc).otherwise(time)


def _readers(date_format: str | None) -> Iterator[_Reader]:
    if date_format:
        yield _from_days if date_format.lower() == _EXCEL else partial(_by_format, date_format)
    yield from (partial(_by_format, spelling) for spelling in _COMMON)
    yield _from_epoch
    yield from (partial(_by_spelling, spelling) for spelling in _SPELLINGS)
    if not date_format:
        yield _in_either_order


def _by_first_that_fits(cells: pl.Series, readers: Iterable[_Reader]) -> pl.DataFrame:
    rows = pl.DataFrame({"cell": cells}).with_row_index()
    left = rows.drop_nulls()
    done = [_clocks(pl.Series(dtype=_UTC), False).with_row_index()]
    for reader in readers:
        if left.is_empty():
            break
        clocks = reader(left["cell"])
        fits = clocks["day_first"].is_not_null() | clocks["month_first"].is_not_null()
        done.append(left.select("index").hstack(clocks).filter(fits))
        left = left.filter(~fits)
    return rows.join(pl.concat(done), on="index", how="left", maintain_order="left")


def _clocks(times: pl.Series, is_local: bool | pl.Series) -> pl.DataFrame:
    # 0001-01-01 stands for no date, and %Y takes the 20 of 31/01/20 for the year 20.
    time = pl.when(pl.first().dt.year().is_between(1900, 9999)).then(pl.first().cast(_UTC))
    return times.to_frame().select(day_first=time, month_first=time, is_local=is_local)


def _as_stored(times: pl.Series) -> pl.DataFrame:
    is_local = getattr(times.dtype, "time_zone", None) is None
    return _clocks(times.dt.convert_time_zone("UTC").dt.replace_time_zone(None), is_local)


def _by_format(date_format: str, cells: pl.Series) -> pl.DataFrame:
    clocks = _as_stored(cells.str.to_datetime(date_format, strict=False, cache=False))
    says_utc = re.search(r"%s|UTC|GMT|Z$|\+00:?00", date_format)
    return clocks.with_columns(is_local=False) if says_utc else clocks


def _from_days(cells: pl.Series) -> pl.DataFrame:
    days = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
    # Day 25569 is the first of 1970.
    seconds = (days.set(~days.is_between(25569, 99999).fill_null(False), None) - 25569) * 86400
    return _clocks((seconds.round().cast(pl.Int64) * 1_000_000).cast(_UTC), True)


def _parts(spelling: str, cells: pl.Series) -> pl.DataFrame:
    plain = cells.str.to_lowercase().str.replace_all(r"\s+", " ")
    return plain.str.extract_groups(f"^{spelling}$").struct.unnest()


def _by_spelling(spelling: str, cells: pl.Series) -> pl.DataFrame:
    return _from_parts(_parts(spelling, cells))


def _in_either_order(cells: pl.Series) -> pl.DataFrame:
    # 21-03-04 could have the year first as well.
    parts = _parts(_EITHER_ORDER, cells.str.replace(r"^\d\d-\d\d-\d\d\b.*", ""))
    swapped = _from_parts(parts.rename({"day": "month", "month": "day"}))
    return _from_parts(parts).with_columns(swapped["month_first"])


def _from_epoch(cells: pl.Series) -> pl.DataFrame:
    whole, fraction = pl.col("whole"), pl.col("fraction")
    unit = whole.str.len_bytes().replace_strict(_EPOCH_UNITS, default=None, return_dtype=pl.Int64)
    micros = whole.cast(pl.Int64) * unit + _millionths(fraction) * unit // 1_000_000
    parts = cells.str.extract_groups(r"^(?<whole>1[0-9]{9,15})(?:[.,](?<fraction>[0-9]+))?$")
    return _clocks(parts.struct.unnest().select(micros.cast(_UTC)).to_series(), False)


def _millionths(digits: pl.Expr) -> pl.Expr:
    return digits.str.pad_end(6, "0").str.head(6).cast(pl.Int64, strict=False).fill_null(0)


def _from_parts(parts: pl.DataFrame) -> pl.DataFrame:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64, strict=False)

    year = number("year")
    year = pl.when(pl.col("year").str.len_chars() == 2).then(year + 2000).otherwise(year)
    named_month = pl.col("month").replace_strict(_MONTHS, range(1, 13), default=None)
    month = pl.coalesce(number("month"), named_month)
    # Only parsing gives null for the 30th of February; pl.date raises.
    day = pl.format("{}-{}-{}", year, month, number("day")).str.to_date("%Y-%m-%d", strict=False)

    hour, minute, second = (number(name).fill_null(0) for name in ("hour", "minute", "second"))
    half = pl.col("half")
    is_possible = (
        (hour <= pl.when(half.is_null()).then(23).otherwise(12)) & (minute < 60) & (second <= 60)
    )
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    ahead = number("hours").fill_null(0) * 60 + number("minutes").fill_null(0)
    ahead = pl.when(pl.col("sign") == "-").then(-ahead).otherwise(ahead)
    since_midnight = pl.duration(
        hours=hour,
        minutes=minute - ahead,
        seconds=second,
        microseconds=_millionths(pl.col("fraction")),
    )
    times = parts.select(pl.when(is_possible).then(day.cast(_UTC) + since_midnight)).to_series()
    return _clocks(times, parts["utc"].is_null() & parts["sign"].is_null())
