"""Checks of the numbers that users give."""

import math
from numbers import Real
from typing import Any

from canen_db.base.errors import CanenError


def check_number(name: str, value: Any, low: float, high: float, whole: bool = True) -> Any:
    is_number = isinstance(value, Real) and math.isfinite(value)
    if not is_number or not low <= value <= high or (whole and value != int(value)):
        kind = "a whole number" if whole else "a number"
        raise CanenError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}.")
    return int(value) if whole else value


def check_seed(seed: Any) -> int:
    return int(check_number("seed", seed, 0, 2**31 - 1))
