-- Semantic change between pairs of regions
--
-- The top half of a pair's distances is called changed. Compare Tables 17 and 19 of Milovanović
-- (2023).
select
    filter,
    metric,
    score,
    status,
    missing_pct,
    n_seeds,
    measure,
    testsets,
    is_synthetic,
    study,
    profile,
    engine,
    settings,
    lookup
from study_scores
where task = 'change' and metric like '% vs %' and region is null
