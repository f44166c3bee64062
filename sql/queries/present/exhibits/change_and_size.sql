-- Semantic change against size
--
-- Each score is a mean over the groups that served as the focus. A small model knows few of the
-- test words, so its score is mostly chance. Compare Figure 13 of Milovanović (2023).
select
    filter,
    metric,
    n_tokens,
    score,
    missing_pct,
    measure,
    testsets,
    is_synthetic,
    study,
    label_columns
from study_scores
where
    task = 'change' and metric in ('avg', 'diff', 'ratio')
    and group_name is null and score is not null
