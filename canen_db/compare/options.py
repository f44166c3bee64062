"""What a discovery is asked, from the options that it shares with training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from canen_db.base.checks import check_number, check_seed
from canen_db.base.errors import CanenError
from canen_db.engines.params import Params
from canen_db.engines.registry import check_installed
from canen_db.jobs import seeds
from canen_db.models.recipes import Recipe
from canen_db.text.profiles import Profile

# The options of `train` that a discovery can follow only with these values.
_FIXED = {
    "engine": ("fast", "needs the fast engine, which can train vectors for each group together"),
    "cbow": (False, "trains skip-gram with negative sampling"),
    "hs": (False, "trains skip-gram with negative sampling"),
    "phrases": (False, "compares single words"),
    "phrase_thresholds": (None, "compares single words"),
    "controls": (False, "tests each word against permutations of the authors, not controls"),
    "scheduler": (None, "runs on this machine"),
}


@dataclass(frozen=True)
class DiscoveryOptions:
    focus: str
    filter: str
    regions: Sequence[str]
    group_by: str | None
    recipe: Recipe
    seed: int
    min_uses: int


def checked(
    focus: object,
    filters: Sequence[str],
    regions: Sequence[str],
    group_by: str | None,
    profile: Profile,
    min_uses: int,
    options: Mapping[str, Any],
) -> DiscoveryOptions:
    rest = dict(options)
    for name, (allowed, why) in _FIXED.items():
        if rest.pop(name, allowed) != allowed:
            raise CanenError(f"A discovery {why}. Leave out --{name.replace('_', '-')}.")
    check_installed("fast", "A discovery cannot be made without it.")
    chosen = seeds.chosen(rest.pop("seed", None), rest.pop("seeds", None))
    chosen = [0] if chosen is None else chosen
    if len(filters) != 1 or len(chosen) != 1:
        raise CanenError(
            "A discovery takes one filter and one seed. Join filters with &, or run it for each."
        )
    return DiscoveryOptions(
        # As SQL writes a group's value.
        str(focus).lower() if isinstance(focus, bool) else str(focus),
        filters[0],
        regions,
        group_by,
        Recipe.of(profile, "fast", Params.checked(rest)),
        check_seed(chosen[0]),
        check_number("min_uses", min_uses, 1, 10**9),
    )
