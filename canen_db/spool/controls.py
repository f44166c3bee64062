"""A selection's control: a random sample of the group's tweets with the same number of tokens."""

import numpy as np
from numpy.typing import NDArray

from canen_db.base.digests import stamp
from canen_db.spool.tweet_index import TweetIndex, TweetMask

# Above this share of a group's tokens, a selection and its control are mostly the same tweets.
MAX_SHARE = 0.9
TOO_CLOSE = f"over {MAX_SHARE:.0%} of the tokens are kept, too close to a control to judge"

# The macro draw() returns an integer divided by this, so a threshold can be written exactly.
_DENOMINATOR = 2**52


def name(filter: str) -> str:
    """Return the name of a filter's control. It is not a valid filter expression."""
    return f"control({filter})"


def draw(
    index: TweetIndex, lengths: NDArray[np.int32], matched: TweetMask, seed: int
) -> tuple[TweetMask, str]:
    """Take random tweets until they have as many tokens as `matched`. Return their SQL too.

    The order depends on the matched tweets, so the controls of two selections are independent.
    """
    target = lengths[matched.kept].sum(dtype=np.int64)
    draws = index.values(_random_number(matched, seed))
    order = np.argsort(draws)
    n_needed = np.searchsorted(np.cumsum(lengths[order], dtype=np.int64), target)
    threshold = draws[order[n_needed]] if target else -1
    limit = f"{int(threshold * _DENOMINATOR)} / {_DENOMINATOR}"
    sql = f"select * from main.tweets where {_random_number(matched, seed)} <= {limit}"
    if index.has_copies:
        sql += f" and tweet_key not in (select tweet_key from {index.group.later_copies})"
    return index.mask(draws <= threshold), sql


def draw_again(index: TweetIndex, matched: TweetMask, seed: int, sql: str) -> TweetMask | None:
    """Return what a stored control's SQL selects now, unless it was drawn to match other tweets."""
    return index.select_sql(sql) if _random_number(matched, seed) in sql else None


def too_close(index: TweetIndex, matched: TweetMask) -> TweetMask:
    """Return an empty mask, whose digest changes when the selection or its group does."""
    whole = index.mask(np.ones_like(matched.kept))
    return TweetMask(np.zeros_like(matched.kept), stamp(matched.digest, whole.digest), 0)


def _random_number(matched: TweetMask, seed: int) -> str:
    """Return the SQL for the number in [0, 1) by which a control orders the tweets."""
    # The same id may be in several regions, and a group may pool them.
    tweet = "lower(region) || ':' || tweet_id"
    return f"main.draw('control:{matched.digest[:16]}', {seed:d}, {tweet})"
