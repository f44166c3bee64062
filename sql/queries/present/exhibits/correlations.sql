-- Correlation of the $task scores with size
--
-- Spearman's correlation between a score and the number of tokens. A row that names no region or
-- group covers all those that are compared. Selections share tweets, so the points are not
-- independent. $remark
select
    metric,
    points,
    region,
    spearman,
    n_points,
    testsets,
    is_synthetic,
    study,
    label_columns,
    group_name
from size_correlations
where task = '$task' and metric in ('spearman', 'pearson', 'avg', 'diff', 'ratio')
