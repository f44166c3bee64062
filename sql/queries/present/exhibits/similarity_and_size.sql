-- Similarity against size
--
-- The line joins random samples of the region. A selection near it is as good as its size alone
-- would make it. Each score is on the pairs that its own models know, so that of a small model is
-- mostly chance. One with no score on some test set is in the table alone.
-- Compare Figure 9 of Milovanović (2023).
with points as (
    select
        *,
        'selection' as kind
    from similarity_by_region
    union all by name
    select
        *,
        'random sample' as kind
    from learning_curve
)

select
    kind,
    filter,
    region,
    n_tokens,
    spearman,
    oov_pct,
    n_seeds,
    testsets,
    is_synthetic,
    profile,
    engine,
    settings,
    lookup
from points
where spearman is not null
order by is_synthetic, engine, settings, lookup, profile, region, testsets, kind, n_tokens, filter
