-- Spread of the $task scores over each filter's combinations
--
-- A box covers the middle half of the scores of the selections that include the filter. The
-- whiskers cover the rest, except for the outliers, which the table names. Selections with no score
-- are left out, so a box may be too high. $remark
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
    label_columns,
    group_name
from combination_spreads
where
    task = '$task' and metric in ('spearman', 'pearson', 'avg', 'diff', 'ratio')
    and (group_name is null or region in ('all', 'unknown'))
