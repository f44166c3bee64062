"""A selection's tokens on disk, with the group and the author of each tweet."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Codes
from canen_db.base.regions import POOLED
from canen_db.compare.grouping import Grouping
from canen_db.spool.reader import SpooledSelection
from canen_db.spool.tweet_index import TweetIndex
from canen_db.spool.writer import SpoolWriter
from canen_db.store.database import Connection
from canen_db.store.sql_files import literal

_N_LOTS = 200


@dataclass(frozen=True)
class GroupedText:
    subset: SpooledSelection
    names: list[str]
    # For each tweet that has a token, as a SubsetReader numbers them. Both count from 0.
    # If some group has no authors, `lots` stand in for them.
    groups: Codes
    authors: Codes
    has_authors: bool

    @property
    def digest(self) -> str:
        """What is equal for the same tweets in the same groups."""
        return self.subset.digest + hashlib.sha256(self.groups.astype("<i4").data).hexdigest()


def gather(
    con: Connection,
    grouping: Grouping,
    names: list[str],
    profile_id: int | None,
    folder: Path,
) -> GroupedText:
    # The grouping has already left out each copy of a tweet that is not to count.
    tweet_index = TweetIndex(con, POOLED, merges_copies=False)
    place = f"coalesce(list_position([{', '.join(map(literal, names))}], group_name), 0)"
    groups = tweet_index.values(place, grouping.sql).astype(np.int32) - 1
    kept, has_authors = groups >= 0, grouping.is_signed
    spool = SpoolWriter(con, tweet_index, profile_id, folder / "whole")
    subset = spool.subset(tweet_index.choice_of(kept))
    kept &= spool.lengths > 0
    groups = groups[kept]
    authors = _renumbered(tweet_index.authors[kept] if has_authors else lots(groups))
    return GroupedText(
        subset,
        names,
        groups,
        authors,
        has_authors,
    )


def lots(groups: Codes) -> Codes:
    """Deal each group's tweets, which are in a random order, into lots to stand in for authors."""
    return (groups * _N_LOTS + np.arange(len(groups)) % _N_LOTS).astype(np.int32)


def _renumbered(authors: NDArray[np.integer]) -> Codes:
    """Number authors as they first appear, so that the numbers depend on the tweets alone."""
    _, firsts, places = np.unique(authors, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[places]
