-- Filters against random samples, for change
--
-- An effect is a filter's score less that of random samples of its size, with its 95% interval. A
-- verdict allows for the number of filters, so an interval can exclude zero without one. No
-- evidence does not mean no effect: one under the table's `detectable` could have been missed. The
-- region is the focus.
select
    filter,
    region,
    effect,
    low,
    high,
    verdict,
    detectable,
    p_adjusted,
    reason,
    n_items,
    missing_pct,
    control_missing_pct,
    n_seeds,
    regions,
    measure,
    testsets,
    is_synthetic,
    profile,
    engine,
    settings,
    lookup
from filter_effects
where task = 'change' and region is not null
