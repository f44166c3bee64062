"""Tiers: which selections are scored on which pairs, so that a tiny one cannot shrink them all."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Name = TypeVar("Name")
Mask = NDArray[np.bool_]


def tiers(known: Mapping[Name, Mask]) -> Iterator[tuple[list[Name], Mask]]:
    """Yield each tier's selections and common pairs, given the pairs that each selection knows.

    Selections join a tier in order of how many of the common pairs they know. Let m be that number
    for the first. A selection joins if at least m/2 pairs stay common, and otherwise waits for the
    next tier, which starts from this tier's selections and pairs.
    """
    members: list[Name] = []
    waiting = list(known)
    common = np.ones_like(known[waiting[0]])
    while waiting:
        counts = {name: np.count_nonzero(common & known[name]) for name in waiting}
        if not (max_count := max(counts.values())):
            return
        for name in sorted(waiting, key=counts.__getitem__, reverse=True):
            if 2 * np.count_nonzero(common & known[name]) >= max_count:
                common = common & known[name]
                members.append(name)
                waiting.remove(name)
        yield list(members), common
