"""A filter's effect against its controls, and how far chance could have moved it.

The variance of an effect has three parts:

    seeds   the spread of the filter's scores and of its controls', each over their number
    luck    of the filter's one draw of tweets, which is how much more its controls spread than it
    items   the choice of test items, less the share of their noise that those two hold already
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from canen_db.base.arrays import Floats
from canen_db.stats.influence import Items

# Spreads are pooled over the selections that have up to this many times more or fewer tokens, or
# if those are few, over this many that are nearest in size.
LIKE_SIZE = 3
FEWEST_POOLED = 12
# The variance is never under the estimate of luck plus this many of its standard errors.
_DOUBTS = 1.5


@dataclass(frozen=True)
class Side:
    """The scores of a filter's models, or of its controls."""

    scores: Floats
    # The variance over seeds that is expected from how single items move. It rests on many items,
    # so it can say how much noisier one selection is than another where three scores cannot.
    noise: float
    # The mean over seeds of each item's influence.
    influences: Floats

    @classmethod
    def of(cls, scored: Sequence[tuple[float, Floats]], items: Items) -> "Side":
        scores, influences = map(np.array, zip(*scored, strict=True))
        mean = influences.mean(axis=0)
        noise = sum(items.variance(own - mean) for own in influences) / max(len(scores) - 1, 1)
        return cls(scores, noise, mean)


@dataclass(frozen=True, eq=False)
class Contrast:
    """A filter's models and as many controls, scored on the same items."""

    filter: Side
    controls: Side
    n_tokens: float
    n_items: int
    # Whether the filter selects other tweets for each seed.
    is_redrawn: bool

    @property
    def n_seeds(self) -> int:
        return len(self.filter.scores)

    @property
    def effect(self) -> float:
        return float(self.filter.scores.mean() - self.controls.scores.mean())


@dataclass(frozen=True)
class Uncertainty:
    error: float
    degrees_of_freedom: float
    # The standard error that endless seeds would leave, roughly.
    least_error: float


@dataclass(frozen=True)
class _Chance:
    """One contrast's variance from seeds and luck."""

    variance: float
    # The same as its items' noise foretells it.
    expected: float
    # A cautious figure for the luck alone.
    luck: float
    # The share of the controls' degrees of freedom that Satterthwaite's rule leaves the variance.
    sureness: float
    # How much each of the pool's contrasts went into it.
    weights: Floats


class Pool:
    """Contrasts that lend each other their spread."""

    def __init__(
        self,
        contrasts: Sequence[Contrast],
        items: Items,
        copies: Mapping[Contrast, int] | None = None,
    ) -> None:
        """Controls are independent, unless `copies` says how many share them and count as one."""
        pooled = [one for one in dict.fromkeys(contrasts) if one.n_seeds > 1]
        self._items = items
        self._sizes = np.log([one.n_tokens for one in pooled])
        self._degrees = np.array([(one.n_seeds - 1) / (copies or {}).get(one, 1) for one in pooled])
        self._is_redrawn = np.array([one.is_redrawn for one in pooled])
        self._filters = np.array([_excess(one.filter) for one in pooled])
        self._controls = np.array([_excess(one.controls) for one in pooled])

    def uncertainty(self, contrasts: Sequence[Contrast]) -> Uncertainty | None:
        """Return that of the mean effect of some of the pool's contrasts, one for each region."""
        if (n_seeds := min(one.n_seeds for one in contrasts)) < 2:
            return None
        # Regions have their own tweets and models, but the same test items.
        n, parts = len(contrasts), [self._chance(one) for one in contrasts]
        chance = sum(part.variance for part in parts) / n**2
        expected = sum(part.expected for part in parts) / n**2
        luck = sum(part.luck for part in parts) / n**2
        shift = sum(one.filter.influences - one.controls.influences for one in contrasts) / n
        items = max(self._items.variance(np.asarray(shift)) - expected, 0)

        # Satterthwaite's rule, for the controls' spreads. The items' part is far better known.
        weights = np.sum([part.weights for part in parts], axis=0)
        degrees = weights.sum() ** 2 / np.sum(weights**2 / self._degrees)
        # Luck is a difference of two estimates, so it is less sure than either. Near zero the rule
        # overstates that, as luck is never negative. benchmarks/calibration.py tries the least cut.
        sureness = max(np.mean([part.sureness for part in parts]), 6 / max(n_seeds, 3) ** 2)
        degrees = max(degrees * sureness, n_seeds - 1)
        uncertain = max(chance, expected)
        degrees *= (1 + items / uncertain) ** 2 if uncertain else np.inf
        # Scores that all agree, as accuracies may, do not show that one item could not differ.
        n_items = max(one.n_items for one in contrasts)
        floor = 1 / n_items / np.sqrt(n)
        return Uncertainty(
            float(max(np.sqrt(chance + items), floor)),
            float(min(degrees, n_items - 1)),
            float(max(np.sqrt(luck + items), floor)),
        )

    def _chance(self, one: Contrast) -> _Chance:
        gaps = abs(self._sizes - np.log(one.n_tokens))
        reach = max(np.log(LIKE_SIZE), np.sort(gaps)[:FEWEST_POOLED][-1])
        near = self._degrees * (gaps <= reach)
        alike = near * (self._is_redrawn == one.is_redrawn)
        own = one.filter.noise * _mean(self._filters, alike)
        controls = one.controls.noise * _mean(self._controls, near)
        # With many seeds, the luck that two unsure spreads could hide outweighs the seeds' part.
        doubt = own * np.sqrt(2 / near.sum() + 2 / alike.sum())
        hidden = min(controls - own + _DOUBTS * doubt, controls)
        variance = max(_seeds_and_luck(own, controls, one.n_seeds), hidden)
        added, taken = controls * (1 + 1 / one.n_seeds), own * (1 - 1 / one.n_seeds)
        return _Chance(
            variance,
            _seeds_and_luck(one.filter.noise, one.controls.noise, one.n_seeds),
            min(max(controls - own, 0) + doubt / 2, variance),
            (added - taken) ** 2 / (added**2 + taken**2) if controls > own else 0,
            near / near.sum() * max(variance, 1e-12),
        )


def _excess(side: Side) -> float:
    """Return how many times its noise a side's variance is. NaN if its models agree on all."""
    return float(np.var(side.scores, ddof=1) / side.noise) if side.noise > 1e-20 else np.nan


def _mean(values: Floats, weights: Floats) -> float:
    weights = weights * ~np.isnan(values)
    return float(np.nansum(values * weights) / weights.sum()) if weights.any() else 0.0


def _seeds_and_luck(own: float, controls: float, n_seeds: int) -> float:
    return (own + controls) / n_seeds + max(controls - own, 0)
