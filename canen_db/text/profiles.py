"""Profiles: named sequences of steps."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from canen_db.errors import unknown
from canen_db.store.sql_files import stamp
from canen_db.text import li2017, steps
from canen_db.text.pieces import Action, Pieces, Step
from canen_db.text.revision import REVISION

# Each profile's first step, which cannot be skipped, and its other steps.
_BUILT_IN: dict[str, tuple[Action, tuple[Step, ...]]] = {
    "canen": (steps.unify_characters, steps.CANEN),
    "li2017": (steps.unify_characters, li2017.STEPS),
    "raw": (steps.split_at_spaces, ()),
}


@dataclass(frozen=True)
class Profile:
    base: str
    skipped: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.base}-skip-{'-'.join(self.skipped)}" if self.skipped else self.base

    @property
    def stamp(self) -> str:
        return stamp(self.name, str(REVISION))

    @property
    def steps(self) -> list[str]:
        return [step.name for step in _BUILT_IN[self.base][1] if step.name not in self.skipped]

    def does(self, step: str) -> bool:
        return step in self.steps

    @property
    def for_general_text(self) -> "Profile":
        """General text has no hashtags, so its # is a special character like any other."""
        return get_profile(self.name, ["keep_hashtags"]) if self.does("keep_hashtags") else self

    def rewrite(self, texts: pl.Series) -> pl.Series:
        """Do what the steps do to whole texts."""
        for step in _BUILT_IN[self.base][1]:
            if step.across_spaces and step.name not in self.skipped:
                texts = texts.str.replace_all(*step.across_spaces)
        return texts

    def apply(self, pieces: Pieces) -> Pieces:
        first, rest = _BUILT_IN[self.base]
        pieces = first(pieces)
        for step in rest:
            if action := step.when_skipped if step.name in self.skipped else step.apply:
                pieces = action(pieces)
        return pieces


def get_profile(name: str, skip: Sequence[str] = ()) -> Profile:
    """Return the profile of this name, with any further steps skipped."""
    base, _, in_name = name.partition("-skip-")
    if base not in _BUILT_IN:
        raise unknown("profile", base, _BUILT_IN)
    names = [step.name for step in _BUILT_IN[base][1]]
    skipped = [*skip, *filter(None, in_name.split("-"))]
    for step in skipped:
        if step not in names:
            raise unknown(f"step of the {base} profile named", step, names)
    return Profile(base, tuple(step for step in names if step in skipped))
