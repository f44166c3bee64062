"""A filter's control: a random sample of the region's tweets that has as many tokens."""

import numpy as np
from numpy.typing import NDArray

from canen_db.base.digests import stamp
from canen_db.spool.tweet_index import TweetIndex, TweetMask

# Past this share of a region's tokens, a filter and its control are mostly the same tweets.
LARGEST_SHARE = 0.9
TOO_CLOSE = f"over {LARGEST_SHARE:.0%} of the tokens are kept, too close to a control to judge"

# The macro draw() gives a whole number over this, so a threshold can be written exactly.
_STEPS = 2**52


def name(filter: str) -> str:
    """Return what a control is called. No filter expression can be spelled so."""
    return f"control({filter})"


def draw(
    tweet_index: TweetIndex, lengths: NDArray[np.int32], matched: TweetMask, seed: int
) -> tuple[TweetMask, str]:
    """Take tweets in a random order until they have a selection's tokens. Return their SQL too.

    Each selection has an order of its own, so that no two controls share their luck.
    """
    target = lengths[matched.kept].sum(dtype=np.int64)
    draws = tweet_index.values(_order(matched, seed))
    order = np.argsort(draws)
    n_needed = np.searchsorted(np.cumsum(lengths[order], dtype=np.int64), target)
    threshold = draws[order[n_needed]] if target else -1
    condition = f"{_order(matched, seed)} <= {int(threshold * _STEPS)} / {_STEPS}"
    if tweet_index.has_copies:
        condition += " and tweet_key not in (select tweet_key from internal.later_copies)"
    return tweet_index.choice_of(draws <= threshold), f"select * from main.tweets where {condition}"


def draw_again(
    tweet_index: TweetIndex, matched: TweetMask, seed: int, sql: str
) -> TweetMask | None:
    """Return what a stored control's SQL selects now, unless it was drawn for other tweets."""
    if _order(matched, seed) not in sql:
        return None
    return tweet_index.choice_of(tweet_index.kept_by(sql))


def too_close(tweet_index: TweetIndex, matched: TweetMask) -> TweetMask:
    """Return no tweets, under a digest that lasts while the selection and its region do."""
    whole = tweet_index.choice_of(np.ones_like(matched.kept))
    return TweetMask(np.zeros_like(matched.kept), stamp(matched.digest, whole.digest), 0)


def _order(matched: TweetMask, seed: int) -> str:
    # An id may be in several regions, and a control may pool them.
    tweet = "lower(region) || ':' || tweet_id"
    return f"main.draw('control:{matched.digest[:16]}', {seed:d}, {tweet})"
