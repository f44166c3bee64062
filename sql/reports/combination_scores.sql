-- One row is a filter of a study, with its score alone and its mean score over the selections that
-- include it. The filter alone is one of those. Tables 15 and 18 of Milovanović (2023).
--
-- - `n_scored`: how many of the `n_selections` have a score. Those without a score are usually the
--   smallest, so the mean is optimistic if any is missing.
-- - `most_missing_pct`: the highest `missing_pct` among the scores.
create or replace view combination_scores as
select
    study,
    task,
    metric,
    filter,
    region,
    avg(score) filter (where level = 1) as alone,
    avg(score) as in_combinations,
    count(*) as n_selections,
    count(score) as n_scored,
    max(missing_pct) filter (where score is not null) as most_missing_pct,
    cast(avg(n_tokens) filter (where score is not null) as bigint) as mean_tokens,
    measure,
    any_value(testsets) as testsets,
    is_synthetic,
    profile,
    engine,
    any_value(settings) as settings,
    lookup,
    group_by,
    group_name,
    testset_names,
    recipe_id,
    cohort_id,
    study_id
from internal.study_parts
group by all
order by study, group_by, engine, settings, task, testsets, metric, profile, filter, group_name
