-- Semantic change against chance
--
-- Each score is computed from distances averaged over the seeds, and has a 95% interval. A random
-- ranking of the same words falls in the grey band 95% of the time. If word frequency alone scores
-- as well, the vectors may add nothing.
select
    filter,
    focus,
    metric,
    score,
    low,
    high,
    chance_low,
    chance_high,
    p_value,
    auc,
    frequency_baseline,
    n_words,
    n_missing,
    n_seeds,
    controls,
    measure,
    testset,
    is_synthetic,
    label_columns
from change_evidence
where metric in ('avg', 'diff')
-- Keep diff. With only two groups there is no diff, so keep avg.
qualify metric = max(metric) over (partition by model_ids, focus, testset, cohort_id, lookup)
order by testset, engine, settings, lookup, profile, group_by, focus, filter, controls
