-- Change for each filter, alone and in combinations
--
-- A filter alone counts among its combinations. Compare Table 18 of Milovanović (2023).
select
    filter,
    metric,
    alone,
    in_combinations,
    total_drop,
    drop_per_selection,
    n_selections,
    n_scored,
    most_missing_pct,
    region,
    measure,
    testsets,
    is_synthetic,
    study,
    profile,
    engine,
    settings,
    lookup
from combination_drops
where
    task = 'change' and metric in ('avg', 'diff', 'ratio')
    and (region is null or region in ('all', 'unknown'))
