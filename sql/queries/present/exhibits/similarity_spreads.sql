-- Similarity across each filter's combinations
--
-- A box holds the middle half of the scores of the selections that a filter is in, and the whiskers
-- the rest but for the outliers, which the table names. Selections with no score are left out,
-- which flatters. Compare Figure 8 of Milovanović (2023).
select
    filter,
    metric,
    low_whisker,
    q25,
    median,
    q75,
    high_whisker,
    outliers,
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
from combination_spreads
where
    task = 'similarity' and metric in ('spearman', 'pearson')
    and (region is null or region in ('all', 'unknown'))
