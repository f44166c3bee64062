-- Semantic change between pairs of groups
--
-- For each pair of regions or other groups, the half of the words with the largest distances is
-- classed as changed. Compare Tables 17 and 19 of Milovanović (2023).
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
    label_columns
from study_scores
where pair is not null and group_name is null
