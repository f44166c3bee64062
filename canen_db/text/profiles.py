"""Profiles: named lists of cleaning steps, any of which the user can skip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, cast

from canen_db.base.digests import stamp
from canen_db.base.errors import CanenError, unknown

if TYPE_CHECKING:
    import polars as pl

    from canen_db.text.segments import Action, Segments, Step


@dataclass(frozen=True)
class _ProfileSteps:
    # The module that has FIRST and STEPS. It is imported on first use, because it needs polars.
    module: str
    # Raise this with any change to the steps, patterns or word lists that can change a token.
    revision: int

    @property
    def first(self) -> Action:
        """The action that runs before the steps, and cannot be skipped."""
        return cast("Action", import_module(self.module).FIRST)

    @property
    def steps(self) -> Sequence[Step]:
        return cast("Sequence[Step]", import_module(self.module).STEPS)


_BUILT_IN = {
    "canen": _ProfileSteps("canen_db.text.canen", revision=1),
    "li2017": _ProfileSteps("canen_db.text.li2017", revision=1),
    "raw": _ProfileSteps("canen_db.text.raw", revision=1),
}
PROFILE_HELP = f"How text is cleaned: one of {', '.join(_BUILT_IN)}."

# A profile's name is its identifier in the database, in exported files and in --profile. It has the
# form BASE or BASE-skip-STEP-STEP..., which `Profile.name` writes and `get_profile` parses. So the
# names of profiles and steps must not contain a hyphen.
_SKIP = "-skip-"


@dataclass(frozen=True)
class Profile:
    base: str
    skipped: tuple[str, ...]
    # An earlier revision only identifies stored results. The steps that run are always the current.
    revision: int

    @property
    def name(self) -> str:
        return self.base + _SKIP + "-".join(self.skipped) if self.skipped else self.base

    @property
    def stamp(self) -> str:
        return stamp(self.name, str(self.revision))

    @property
    def steps(self) -> list[str]:
        return [step.name for step in _BUILT_IN[self.base].steps if step.name not in self.skipped]

    def does(self, step: str) -> bool:
        return step in self.steps

    @property
    def for_general_text(self) -> Profile:
        """General text has no hashtags, so # is treated like any other special character."""
        skipped = [*self.skipped, "keep_hashtags"]
        return get_profile(self.base, skipped) if self.does("keep_hashtags") else self

    def rewrite(self, texts: pl.Series) -> pl.Series:
        """Apply the steps' `across_spaces` patterns to whole texts."""
        for step in _BUILT_IN[self.base].steps:
            if step.across_spaces and step.name not in self.skipped:
                texts = texts.str.replace_all(*step.across_spaces)
        return texts

    def apply(self, segments: Segments) -> Segments:
        segments = _BUILT_IN[self.base].first(segments)
        for step in _BUILT_IN[self.base].steps:
            if action := step.when_skipped if step.name in self.skipped else step.apply:
                segments = action(segments)
        return segments


def get_profile(name: str, skip: Sequence[str] = ()) -> Profile:
    """Return the profile of this name, with any further steps skipped."""
    base, _, skipped_in_name = name.partition(_SKIP)
    if base not in _BUILT_IN:
        raise unknown("profile", base, _BUILT_IN)
    names = [step.name for step in _BUILT_IN[base].steps]
    skipped = [*skip, *filter(None, skipped_in_name.split("-"))]
    for step in skipped:
        if step not in names:
            raise unknown(f"step of the {base} profile named", step, names)
    in_order = tuple(step for step in names if step in skipped)
    return Profile(base, in_order, _BUILT_IN[base].revision)


def revision_of(name: str) -> int | None:
    """Return this version's revision of a stored profile, or None if it has no such profile."""
    try:
        return get_profile(name).revision
    except CanenError:
        return None
