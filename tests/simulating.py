"""Studies whose true effects are known, to try the intervals and verdicts on."""

import numpy as np

from canen_db.stats import influence, verdicts
from canen_db.stats.effects import Contrast, SeedScores, VarianceEstimator

N_FILTERS = 13
_NO_ITEMS = influence.Items([("a", "b")])


def judged(filters, items=_NO_ITEMS):
    """Return each filter's verdict, given its contrast in each region."""
    pool = VarianceEstimator([one for regions in filters for one in regions], items)
    effects = [np.mean([one.effect for one in regions]) for regions in filters]
    return verdicts.judge(list(zip(effects, map(pool.uncertainty, filters), strict=True)))


def from_scores(
    rng, effect, selection_sd=0.0, n_seeds=3, n_regions=1, n_filters=N_FILTERS, size_range=1
):
    """Return the verdicts on scores that seeds move by 0.01. Only the first filter has an effect.

    The choice of tweets moves a score by `selection_sd`. A filter makes that choice once, and each
    control makes it again.
    """

    def contrast(effect, size):
        own = 0.4 + effect + rng.normal(0, selection_sd) + rng.normal(0, 0.01, n_seeds)
        controls = 0.4 + rng.normal(0, selection_sd, n_seeds) + rng.normal(0, 0.01, n_seeds)
        sides = (SeedScores(scores, 1e-4, np.zeros(1)) for scores in (own, controls))
        return Contrast(*sides, size, n_items=3000, is_redrawn=False)

    sizes = 1e6 * size_range ** rng.random(n_filters)
    effects = [effect] + [0] * (n_filters - 1)
    return judged(
        [[contrast(*one) for _ in range(n_regions)] for one in zip(effects, sizes, strict=True)]
    )


def from_cosines(rng, n_regions=1, n_filters=4, n_words=150, n_pairs=400):
    """Return the verdicts on Spearman scores of new pairs, and the effect over all possible pairs.

    A cosine is the rating times a slope, plus normal errors that belong to: the pair; its words, as
    this filter or the whole corpus uses them; the draw of tweets; and the seed.
    """
    words = rng.integers(n_words, size=(2, n_pairs))
    pairs = [(str(a), str(b)) for a, b in words.T]
    items = influence.Items(pairs)
    places = items.places(pairs)

    def noise(deviation):
        return rng.normal(0, deviation, n_pairs)

    def by_word(deviation):
        return rng.normal(0, deviation / np.sqrt(2), n_words)[words].sum(axis=0)

    gold, misfit, usual = by_word(0.6) + noise(0.8), noise(1), by_word(0.4)

    def side(lists):
        scored = (influence.of_spearman(cosines + noise(0.3), gold) for cosines in lists)
        return SeedScores.from_seeds(
            [(rho, np.bincount(places, own)) for rho, own in scored], items
        )

    def contrast(own_way):
        own = [0.7 * gold + misfit + own_way + noise(0.4)] * 3
        controls = [0.6 * gold + misfit + usual + noise(0.4) for _ in range(3)]
        return Contrast(side(own), side(controls), 1e6, n_pairs, is_redrawn=False)

    def spearman(slope):
        return 6 / np.pi * np.arcsin(slope / np.sqrt(slope**2 + 1 + 0.4**2 + 0.4**2 + 0.3**2) / 2)

    ways = [by_word(0.4) for _ in range(n_filters)]
    filters = [[contrast(way) for _ in range(n_regions)] for way in ways]
    return judged(filters, items), spearman(0.7) - spearman(0.6)


def covers(verdict, truth):
    return verdict.low <= truth <= verdict.high
