"""A selection's tokens on disk, with the group and the author of each tweet."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from canen_db.base.arrays import Codes
from canen_db.compare.grouping import GroupedSelection
from canen_db.filters.groups import ALL_TWEETS
from canen_db.spool.reader import SpooledSelection
from canen_db.spool.tweet_index import TweetIndex
from canen_db.spool.writer import SpoolWriter
from canen_db.store.database import Connection
from canen_db.store.sql_files import literal

_PSEUDO_AUTHORS_PER_GROUP = 200


@dataclass(frozen=True)
class GroupedText:
    subset: SpooledSelection
    names: list[str]
    # The group and the author of each tweet that has a token, both numbered from 0. If some group
    # has no authors, all the authors are pseudo-authors.
    groups: Codes
    authors: Codes
    has_authors: bool

    @property
    def digest(self) -> str:
        """A digest of the tweets and of their groups."""
        return self.subset.digest + hashlib.sha256(self.groups.astype("<i4").data).hexdigest()


def write(
    con: Connection,
    grouped: GroupedSelection,
    names: list[str],
    profile_id: int | None,
    folder: Path,
) -> GroupedText:
    # The selection's query has already left out each copy of a tweet that is not to count.
    index = TweetIndex(con, ALL_TWEETS, merges_copies=False)
    position = f"coalesce(list_position([{', '.join(map(literal, names))}], group_name), 0)"
    groups = index.values(position, grouped.sql).astype(np.int32) - 1
    spool = SpoolWriter(con, index, profile_id, folder / "whole")
    subset = spool.subset(index.mask(groups >= 0))
    kept = (groups >= 0) & (spool.lengths > 0)
    groups = groups[kept]
    authors = index.authors[kept] if grouped.needs_author else pseudo_authors(groups)
    return GroupedText(subset, names, groups, _renumbered(authors), grouped.needs_author)


def pseudo_authors(groups: Codes) -> Codes:
    """Split each group's tweets, which are in random order, into sets that stand in for authors."""
    n = _PSEUDO_AUTHORS_PER_GROUP
    return (groups * n + np.arange(len(groups)) % n).astype(np.int32)


def _renumbered(authors: NDArray[np.integer]) -> Codes:
    """Number authors as they first appear, so that the numbers depend only on the tweets."""
    _, firsts, inverse = np.unique(authors, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[inverse]
