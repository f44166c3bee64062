"""The hyperparameters of word2vec, under gensim's names."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from canen_db.base.checks import as_list, check_number, option
from canen_db.base.errors import CanenError, unknown

_MAX_PHRASE_PASSES = 4
# The first fields of Params were in the first release, and are part of every recipe's identity.
_N_ORIGINAL_FIELDS = 13


@dataclass(frozen=True)
class Params:
    """The defaults are those of Milovanović (2023), or gensim's where the thesis gives none.

    Each field is also a command-line option and a key under [parameters] in a study file. Add a new
    one at the end. Its default must train as if the parameter did not exist, and must never change,
    because stored recipes leave that value out.
    """

    vector_size: int = option(100, "The number of dimensions.", range=(1, 10_000))
    window: int = option(5, "Context words on each side.", range=(1, 10_000))
    min_count: int = option(5, "Words with fewer uses are left out.", range=(1, 10**12))
    negative: int = option(5, "Negative samples for each example.", range=(0, 10_000))
    alpha: float = option(0.025, "The initial learning rate.", range=(1e-9, 1))
    min_alpha: float = option(0.0001, "The final learning rate.", range=(1e-9, 1))
    sample: float = option(0.001, "The subsampling threshold, or 0 for none.", range=(0, 1))
    ns_exponent: float = option(0.75, "The exponent of the noise distribution.", range=(-10, 10))
    epochs: int = option(30, "Passes over the selection.", range=(1, 100_000))
    cbow: bool = option(False, "Train CBOW instead of skip-gram (gensim only).")
    hs: bool = option(False, "Add hierarchical softmax (gensim only).")
    phrases: bool = option(False, "Join phrases, such as social_security.")
    # The defaults are those of Li et al. (2017).
    phrase_thresholds: tuple[float, ...] = option(
        (200.0, 100.0),
        "The score that a phrase must exceed, for each pass.",
        metavar="N,N",
        shown_default="200,100",
    )

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Params":
        """Check the values and convert each to its type, so that 0 and 0.0 give the same recipe."""
        declared = {field.name: field for field in fields(cls)}
        values: dict[str, Any] = {}
        for name, value in given.items():
            if name not in declared:
                raise unknown("training parameter", name, declared)
            kind: Any = type(declared[name].default)
            if kind is tuple:
                values[name] = _thresholds(value)
                continue
            low, high = declared[name].metadata.get("range", (0, 1))
            values[name] = kind(check_number(name, value, low, high, whole=kind is not float))
        params = cls(**values)
        if not params.negative and not params.hs:
            raise CanenError("With negative at 0 and no hs, nothing is trained. Raise negative.")
        if params.min_alpha > params.alpha:
            raise CanenError("The learning rate falls from alpha to min_alpha. Lower min_alpha.")
        if params.sample == 1:
            raise CanenError("gensim reads a sample of 1 as a count. For no subsampling, give 0.")
        return params

    def to_json(self) -> str:
        """Return the parameters as they are stored, and as they enter a recipe's identity."""
        values = {
            field.name: getattr(self, field.name)
            for number, field in enumerate(fields(self))
            if number < _N_ORIGINAL_FIELDS or getattr(self, field.name) != field.default
        }
        return json.dumps(values)

    @property
    def settings(self) -> str:
        """A label for people, which names the parameters that differ from the defaults."""
        return self.differences_from(type(self)()) or "defaults"

    def differences_from(self, other: "Params") -> str:
        """Return a label, such as 'window=2, epochs=5', for the values that differ from `other`."""
        values, other_values = asdict(self), asdict(other)
        changed = [name for name in values if values[name] != other_values[name]]
        if "phrase_thresholds" in changed and other.phrases and not self.phrases:
            changed.remove("phrase_thresholds")
        return ", ".join(_label(name, values[name]) for name in changed)

    def in_effect(self) -> "Params":
        """Reset the values that have no effect, so that they do not make a different recipe."""
        return self if self.phrases else replace(self, phrase_thresholds=Params.phrase_thresholds)


def _label(name: str, value: object) -> str:
    if isinstance(value, tuple):
        return f"{name}={'/'.join(str(number).removesuffix('.0') for number in value)}"
    return name if name == "phrases" and value else f"{name}={value}"


def _thresholds(given: Any) -> tuple[float, ...]:
    if isinstance(given, str):
        parts = re.split(r"[,/\s]+", given.strip())
        given = [float(part) if re.fullmatch(r"\d+(\.\d+)?", part) else part for part in parts]
    if not 1 <= len(numbers := as_list(given)) <= _MAX_PHRASE_PASSES:
        raise CanenError(f"Give a phrase threshold for each of 1 to {_MAX_PHRASE_PASSES} passes.")
    return tuple(
        float(check_number("A phrase threshold", number, 1, 10**9, whole=False))
        for number in numbers
    )
