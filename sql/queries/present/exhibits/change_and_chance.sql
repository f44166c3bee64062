-- Semantic change against chance
--
-- Each score has its 95% interval, and is from distances averaged over the seeds. A random ranking
-- of the same words falls in the grey band 95% of the time. A score that word frequency alone
-- matches may owe nothing to the vectors.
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
    profile,
    engine,
    settings,
    lookup
from change_evidence
where metric in ('avg', 'diff')
-- diff, or avg where there is one control region.
qualify
    metric = max(metric)
        over (
            partition by filter, focus, controls, testset, profile, engine, settings, lookup
        )
order by testset, engine, settings, lookup, profile, focus, filter, controls
