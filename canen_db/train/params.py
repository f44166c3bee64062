"""The hyperparameters of word2vec, under gensim's names."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from numbers import Real
from typing import Any

from canen_db.errors import CanenError, unknown

# The least and the greatest value of each number.
_RANGES = {
    "vector_size": (1, 10_000),
    "window": (1, 10_000),
    "min_count": (1, 10**12),
    "negative": (0, 10_000),
    "alpha": (1e-9, 1),
    "min_alpha": (1e-9, 1),
    "sample": (0, 1),
    "ns_exponent": (-10, 10),
    "epochs": (1, 100_000),
}


@dataclass(frozen=True)
class Params:
    """The defaults are those of Milovanović (2023), and gensim's where the study gives none."""

    vector_size: int = 100
    window: int = 5
    min_count: int = 5
    negative: int = 5
    alpha: float = 0.025
    min_alpha: float = 0.0001
    sample: float = 0.001
    ns_exponent: float = 0.75
    epochs: int = 30
    cbow: bool = False
    hs: bool = False

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Params":
        """Return the parameters, each of its declared type, so that 0 and 0.0 are one model."""
        defaults = asdict(cls())
        values = {}
        for name, value in given.items():
            if name not in defaults:
                raise unknown("training parameter", name, defaults)
            kind = type(defaults[name])
            low, high = _RANGES.get(name, (0, 1))
            values[name] = kind(check_number(name, value, low, high, whole=kind is not float))
        params = cls(**values)
        if not params.negative and not params.hs:
            raise CanenError("With negative at 0 and no hs, nothing is trained. Raise negative.")
        if params.min_alpha > params.alpha:
            raise CanenError("The learning rate falls from alpha to min_alpha. Lower min_alpha.")
        if params.sample == 1:
            raise CanenError("gensim takes a sample of 1 for a count. For no subsampling, give 0.")
        return params

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def settings(self) -> str:
        """Name the parameters that differ from the defaults."""
        changed = (one.name for one in fields(self) if getattr(self, one.name) != one.default)
        return ", ".join(f"{name}={getattr(self, name)}" for name in changed) or "defaults"


def check_number(name: str, value: Any, low: float, high: float, whole: bool = True) -> Any:
    is_number = isinstance(value, Real) and math.isfinite(value)
    if not is_number or not low <= value <= high or (whole and value != int(value)):
        kind = "a whole number" if whole else "a number"
        raise CanenError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}.")
    return int(value) if whole else value
