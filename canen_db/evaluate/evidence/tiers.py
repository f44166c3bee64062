"""Which selections are compared on which pairs, so that a tiny one does not shrink them for all."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Name = TypeVar("Name")
Mask = NDArray[np.bool_]


def tiers(known: Mapping[Name, Mask]) -> Iterator[tuple[list[Name], Mask]]:
    """Yield ever more selections, each time with the pairs that all of them know.

    A tier takes in selections, from the one that knows most, as long as half of that one's pairs
    are left. Those that it turns away wait for the next, which has the earlier ones too.
    """
    members: list[Name] = []
    waiting = list(known)
    shared = np.ones_like(known[waiting[0]])
    while waiting:
        counts = {name: np.count_nonzero(shared & known[name]) for name in waiting}
        if not (most := max(counts.values())):
            return
        for name in sorted(waiting, key=counts.__getitem__, reverse=True):
            if 2 * np.count_nonzero(shared & known[name]) >= most:
                shared = shared & known[name]
                members.append(name)
                waiting.remove(name)
        yield list(members), shared
