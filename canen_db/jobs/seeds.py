"""The seeds that a command or a study file asks for."""

from collections.abc import Iterable, Sequence

from canen_db.base.checks import check_number, check_seed
from canen_db.base.errors import CanenError

MOST_SEEDS = 100

Seeds = int | Sequence[int]


def chosen(seed: Seeds | None, seeds: Seeds | None) -> list[int] | None:
    """Return the seeds that `seed` names, or as many as `seeds` says, counting up from it."""
    if seeds is None:
        return None if seed is None else _listed(seed)
    first = [0] if seed is None else _listed(seed)
    if isinstance(seeds, Iterable) and not isinstance(seeds, str) and seed is None:
        return list(seeds)
    if isinstance(seeds, Iterable) or len(first) != 1:
        raise CanenError(
            "Name each seed with --seed, or say how many with --seeds, counting up from one --seed."
        )
    start = check_seed(first[0])
    return list(range(start, start + check_number("seeds", seeds, 1, MOST_SEEDS)))


def _listed(one_or_many: Seeds) -> list[int]:
    return list(one_or_many) if isinstance(one_or_many, Iterable) else [one_or_many]
