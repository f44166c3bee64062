"""Reading times, however they are spelled, as UTC."""

from pathlib import Path

import polars as pl

from canen_db.errors import CanenError

_UTC = pl.Datetime("us")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_CLOCK = (
    r"(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?"
    r" ?(?<half>[ap]m)? ?(?:z|utc|gmt)? ?(?:(?<sign>[+-])(?<hours>\d\d):?(?<minutes>\d\d)?)?"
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
    _EITHER_ORDER,
)

# Microseconds in the unit of an epoch time with this many digits. A tweet's id has 18 or 19, so
# nanoseconds are not guessed at.
_EPOCH_UNITS = {9: 1_000_000, 10: 1_000_000, 12: 1000, 13: 1000, 16: 1}


class TimeReader:
    """Reads the times of one file, which has one order of day and month throughout."""

    def __init__(self, path: Path, date_format: str | None) -> None:
        if date_format and "%Z" in date_format:
            raise CanenError(
                "A zone's name (%Z) is ambiguous, and would be ignored. Use %z for offsets such as "
                "-0500, or write UTC itself in the format."
            )
        self._path = path
        self._format = date_format
        self._day_first: bool | None = None

    def read(self, cells: pl.Series) -> pl.Series:
        """Return each time in UTC, or null where it is missing or unreadable."""
        times = self._read(cells)
        # 0001-01-01 stands for no date, and %Y takes the 20 of 31/01/20 for the year 20.
        return times.set(times.dt.year().fill_null(0) < 1900, None)

    def _read(self, cells: pl.Series) -> pl.Series:
        if isinstance(cells.dtype, pl.Datetime):
            return _in_utc(cells)
        if self._format:
            return self._by_format(cells, self._format)
        cells = cells.str.to_lowercase().str.replace_all(r"\s+", " ")
        times = _from_epoch(cells)
        for spelling in _SPELLINGS:
            if times.null_count() == cells.null_count():
                break
            parts = cells.str.extract_groups(f"^{spelling}$").struct.unnest()
            if spelling == _EITHER_ORDER and not self._is_day_first(cells, parts):
                parts = parts.rename({"day": "month", "month": "day"})
            times = times.fill_null(_from_parts(parts))
        return times

    def _by_format(self, cells: pl.Series, date_format: str) -> pl.Series:
        try:
            return _in_utc(cells.str.to_datetime(date_format, strict=False))
        except pl.exceptions.PolarsError as error:
            raise CanenError(
                f"'{date_format}' is not a date format ({error}). One is '%d/%m/%Y %H:%M'."
            ) from error

    def _is_day_first(self, cells: pl.Series, parts: pl.DataFrame) -> bool:
        first, second = (parts[name].cast(pl.Int32) for name in ("day", "month"))
        orders = {self._day_first} - {None}
        if ((first > 12) & (first <= 31) & (second <= 12)).any():
            orders.add(True)
        if ((second > 12) & (second <= 31) & (first <= 12)).any():
            orders.add(False)
        if len(orders) == 1:
            self._day_first = orders.pop()
        elif len(doubtful := cells.filter((first != second) & (first <= 12) & (second <= 12))):
            raise CanenError(
                f"In {self._path}, the date {doubtful[0]} could have the day or the month first. "
                "Say which, as in --date-format '%d/%m/%Y %H:%M'."
            )
        elif orders:
            raise CanenError(
                f"In {self._path}, some dates have the day first and others the month. "
                "Give them one order, and ingest the file again."
            )
        return bool(self._day_first)


def _in_utc(times: pl.Series) -> pl.Series:
    return times.dt.convert_time_zone("UTC").dt.replace_time_zone(None).cast(_UTC)


def _from_epoch(cells: pl.Series) -> pl.Series:
    whole, fraction = pl.col("whole"), pl.col("fraction")
    unit = whole.str.len_bytes().replace_strict(_EPOCH_UNITS, default=None, return_dtype=pl.Int64)
    micros = whole.cast(pl.Int64) * unit + _millionths(fraction) * unit // 1_000_000
    parts = cells.str.extract_groups(r"^(?<whole>[0-9]{9,16})(?:\.(?<fraction>[0-9]+))?$")
    return parts.struct.unnest().select(micros.cast(_UTC)).to_series()


def _millionths(digits: pl.Expr) -> pl.Expr:
    return digits.str.pad_end(6, "0").str.head(6).cast(pl.Int64, strict=False).fill_null(0)


def _from_parts(parts: pl.DataFrame) -> pl.Series:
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
    return parts.select(pl.when(is_possible).then(day.cast(_UTC) + since_midnight)).to_series()
