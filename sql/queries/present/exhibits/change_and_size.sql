-- Semantic change against size
--
-- Means over the regions that were the focus. A small model knows few of the words, so its score is
-- mostly chance. Compare Figure 13 of Milovanović (2023).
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
    profile,
    engine,
    settings,
    lookup
from study_scores
where
    task = 'change' and metric in ('avg', 'diff', 'ratio')
    and region is null and score is not null
