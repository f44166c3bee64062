"""A filter's effect against its controls, and the standard error of that effect.

Over n seeds, let f be the variance of the filter's scores and c that of its controls' scores. The
variance of the effect has three components:

    seeds       (f + c) / n    training is random
    selection   max(c - f, 0)  a fixed filter is one sample of tweets, while controls are redrawn
    items       I              the test items are one sample of words

The steps and symbols are those of docs/methods/verdicts.md.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from canen_db.base.arrays import Floats
from canen_db.stats.influence import Items

# Variances are pooled over the contrasts whose number of tokens is within this factor, and over at
# least this many of the nearest in size.
SIZE_FACTOR = 3
MIN_POOLED = 12
# These two constants were chosen by simulation. benchmarks/calibration.py checks them.
_SELECTION_MARGIN = 1.5
_MIN_DEGREES_NUMERATOR = 6


@dataclass(frozen=True)
class SeedScores:
    """The scores of a filter's models, or of its controls, with one score for each seed."""

    scores: Floats
    # p: the variance of the scores, as predicted from how the items' influences vary over seeds. It
    # rests on many items, so it shows how noisy a selection is where three scores cannot.
    predicted_variance: float
    # Each item's influence on the score, averaged over seeds.
    influences: Floats

    @classmethod
    def from_seeds(cls, seeds: Sequence[tuple[float, Floats]], items: Items) -> "SeedScores":
        """Each seed gives a score, and the influence of each of `items` on that score."""
        scores, influences = map(np.array, zip(*seeds, strict=True))
        mean = influences.mean(axis=0)
        total = sum(items.variance(deviations) for deviations in influences - mean)
        return cls(scores, total / max(len(scores) - 1, 1), mean)

    @property
    def dispersion(self) -> float:
        """The sample variance divided by p, or NaN if the models agree on every item."""
        if self.predicted_variance <= 1e-20:
            return np.nan
        return float(np.var(self.scores, ddof=1) / self.predicted_variance)


@dataclass(frozen=True, eq=False)
class Contrast:
    """A filter's models and as many controls, all scored on the same items."""

    filter: SeedScores
    controls: SeedScores
    n_tokens: float
    n_items: int
    # Whether the filter selects different tweets for each seed.
    is_redrawn: bool

    @property
    def n_seeds(self) -> int:
        return len(self.filter.scores)

    @property
    def effect(self) -> float:
        return float(self.filter.scores.mean() - self.controls.scores.mean())


@dataclass(frozen=True)
class Uncertainty:
    standard_error: float
    degrees_of_freedom: float
    # Roughly the standard error that would remain with infinitely many seeds.
    limiting_error: float


@dataclass(frozen=True)
class _Components:
    """The variance of one contrast's effect that comes from seeds and selection."""

    # V, from the pooled variances f and c.
    variance: float
    # P, from the predicted variances. The item variance includes this much already.
    predicted: float
    # L, a cautious estimate of the selection component alone.
    limit: float
    # k, the Welch-Satterthwaite factor on the degrees of freedom for subtracting f from c.
    degrees_factor: float
    # How much of V rests on the controls of each contrast in the pool.
    shares: Floats


class VarianceEstimator:
    """Estimates the variances of effects, pooling over the contrasts of a similar size."""

    def __init__(
        self,
        contrasts: Sequence[Contrast],
        items: Items,
        n_sharing_controls: Mapping[Contrast, int] | None = None,
    ) -> None:
        """Contrasts whose controls have the same tweets count as one, by `n_sharing_controls`."""
        pool = [contrast for contrast in dict.fromkeys(contrasts) if contrast.n_seeds > 1]
        n_sharing = [(n_sharing_controls or {}).get(contrast, 1) for contrast in pool]
        self._items = items
        # w: the degrees of freedom that each contrast brings to the pool.
        self._weights = np.array([contrast.n_seeds - 1 for contrast in pool]) / n_sharing
        self._log_sizes = np.log([contrast.n_tokens for contrast in pool])
        self._is_redrawn = np.array([contrast.is_redrawn for contrast in pool])
        self._filter_dispersions = np.array([contrast.filter.dispersion for contrast in pool])
        self._control_dispersions = np.array([contrast.controls.dispersion for contrast in pool])

    def uncertainty(self, contrasts: Sequence[Contrast]) -> Uncertainty | None:
        """Return the uncertainty of the mean effect of some contrasts, or None with one seed.

        There is one contrast for each group. Groups have separate tweets and models, but they
        share the test items.
        """
        n_seeds = min(contrast.n_seeds for contrast in contrasts)
        if n_seeds < 2:
            return None
        n_groups, n_items = len(contrasts), max(contrast.n_items for contrast in contrasts)
        groups = [self._components(contrast) for contrast in contrasts]

        # Step 5: the item component, and the standard error.
        variance = sum(group.variance for group in groups) / n_groups**2
        predicted = sum(group.predicted for group in groups) / n_groups**2
        limit = sum(group.limit for group in groups) / n_groups**2
        influences = [c.filter.influences - c.controls.influences for c in contrasts]
        item_variance = max(self._items.variance(np.mean(influences, axis=0)) - predicted, 0)
        # Accuracies may be equal for every seed, although one item could easily have differed.
        min_error = 1 / n_items / np.sqrt(n_groups)

        # Step 6: the Welch-Satterthwaite degrees of freedom. The item component counts as known.
        shares = np.sum([group.shares for group in groups], axis=0)
        degrees = shares.sum() ** 2 / np.sum(shares**2 / self._weights)
        # The factor k is too small where c is near f, because c - f is truncated at zero.
        min_factor = _MIN_DEGREES_NUMERATOR / max(n_seeds, 3) ** 2
        degrees *= max(np.mean([group.degrees_factor for group in groups]), min_factor)
        degrees = max(degrees, n_seeds - 1)
        estimated = max(variance, predicted)
        degrees *= (1 + item_variance / estimated) ** 2 if estimated else np.inf

        return Uncertainty(
            standard_error=float(max(np.sqrt(variance + item_variance), min_error)),
            degrees_of_freedom=float(min(degrees, n_items - 1)),
            limiting_error=float(max(np.sqrt(limit + item_variance), min_error)),
        )

    def _components(self, contrast: Contrast) -> _Components:
        # Step 3: the pooled variances.
        distances = abs(self._log_sizes - np.log(contrast.n_tokens))
        radius = max(np.log(SIZE_FACTOR), np.sort(distances)[:MIN_POOLED][-1])
        control_weights = self._weights * (distances <= radius)
        filter_weights = control_weights * (self._is_redrawn == contrast.is_redrawn)
        p_f, p_c = contrast.filter.predicted_variance, contrast.controls.predicted_variance
        f = p_f * _weighted_mean(self._filter_dispersions, filter_weights)
        c = p_c * _weighted_mean(self._control_dispersions, control_weights)

        # Step 4: seeds and selection. With many seeds, (f + c) / n no longer covers the error in
        # c - f, so V has a lower bound. h is the standard error of c - f if c = f.
        n = contrast.n_seeds
        h = f * np.sqrt(2 / control_weights.sum() + 2 / filter_weights.sum())
        variance = max(_seeds_and_selection(f, c, n), min(c - f + _SELECTION_MARGIN * h, c))

        # Where c > f, the two components add up to a - b.
        a, b = c * (1 + 1 / n), f * (1 - 1 / n)
        return _Components(
            variance=variance,
            predicted=_seeds_and_selection(p_f, p_c, n),
            limit=min(max(c - f, 0) + h / 2, variance),
            degrees_factor=(a - b) ** 2 / (a**2 + b**2) if c > f else 0,
            shares=control_weights / control_weights.sum() * max(variance, 1e-12),
        )


def _seeds_and_selection(f: float, c: float, n_seeds: int) -> float:
    return (f + c) / n_seeds + max(c - f, 0)


def _weighted_mean(values: Floats, weights: Floats) -> float:
    """Return the weighted mean of the values that are not NaN, or 0 if there are none."""
    weights = weights * ~np.isnan(values)
    return float(np.nansum(values * weights) / weights.sum()) if weights.any() else 0.0
