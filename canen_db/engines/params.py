"""The hyperparameters of word2vec, under gensim's names."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from canen_db.base.checks import check_number
from canen_db.base.errors import CanenError, unknown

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
_MOST_PASSES = 4
# The first fields of Params, which were in the first release and are in every recipe's identity.
_N_ORIGINAL = 13


@dataclass(frozen=True)
class Params:
    """The defaults are those of Milovanović (2023), and gensim's where the study gives none.

    Add a new parameter at the end. Its default must train as if the parameter did not exist, and
    must never change, because stored recipes leave that value out.
    """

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
    phrases: bool = False
    # One for each pass, as in Li et al. (2017).
    phrase_thresholds: tuple[float, ...] = (200.0, 100.0)

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Params":
        """Return the parameters, each of its declared type, so that 0 and 0.0 are one model."""
        defaults = asdict(cls())
        values: dict[str, Any] = {}
        for name, value in given.items():
            if name not in defaults:
                raise unknown("training parameter", name, defaults)
            if (kind := type(defaults[name])) is tuple:
                values[name] = _thresholds(value)
                continue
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
        """Return the parameters as they are stored, and as they enter a recipe's identity."""
        values = {
            one.name: getattr(self, one.name)
            for number, one in enumerate(fields(self))
            if number < _N_ORIGINAL or getattr(self, one.name) != one.default
        }
        return json.dumps(values)

    @property
    def settings(self) -> str:
        """Name the parameters that differ from the defaults."""
        return self.departures_from(type(self)()) or "defaults"

    def departures_from(self, other: "Params") -> str:
        own, usual = asdict(self), asdict(other)
        changed = [name for name in own if own[name] != usual[name]]
        if "phrase_thresholds" in changed and other.phrases > self.phrases:
            changed.remove("phrase_thresholds")
        return ", ".join(_spelled(name, own[name]) for name in changed)

    def in_effect(self) -> "Params":
        """Return them without what has no effect, so that it does not make another model."""
        return self if self.phrases else replace(self, phrase_thresholds=Params.phrase_thresholds)


def _spelled(name: str, value: object) -> str:
    if isinstance(value, tuple):
        return f"{name}={'/'.join(str(one).removesuffix('.0') for one in value)}"
    return name if name == "phrases" and value else f"{name}={value}"


def _thresholds(given: Any) -> tuple[float, ...]:
    if isinstance(given, str):
        parts = re.split(r"[,/\s]+", given.strip())
        given = [float(one) if re.fullmatch(r"\d+(\.\d+)?", one) else one for one in parts]
    numbers = list(given) if isinstance(given, Iterable) else [given]
    if not 1 <= len(numbers) <= _MOST_PASSES:
        raise CanenError(f"Give a phrase threshold for each of 1 to {_MOST_PASSES} passes.")
    return tuple(float(check_number("A phrase threshold", n, 1, 10**9, False)) for n in numbers)
