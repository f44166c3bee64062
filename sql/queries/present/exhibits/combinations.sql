-- Each filter's $task score, alone and in combinations
--
-- The mean over the combinations includes the filter alone. $remark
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
    label_columns,
    group_name
from combination_drops
where
    task = '$task' and metric in ('spearman', 'pearson', 'avg', 'diff', 'ratio')
    and (group_name is null or region in ('all', 'unknown'))
