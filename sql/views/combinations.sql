-- One row is a filter of a study, with the columns of combination_scores and combination_spreads.
--
-- Filters that the study never combines are left out. So are selections that have general text or
-- parameters of their own.
create or replace view internal.combinations as
with each_part as (
    select
        * exclude (filter, parts),
        filter as selection,
        unnest(parts) as filter
    from main.study_scores
    where not has_own_params and not list_contains(parts, 'general')
),

boxed as (
    select
        *,
        quantile_cont(score, 0.25) over plot as q25,
        quantile_cont(score, 0.75) over plot as q75,
        -- Accuracies come in steps, so a score can be exactly at the limit, apart from rounding.
        round(greatest(q25 - score, score - q75) - 1.5 * (q75 - q25), 9) > 0 as is_outlier
    from each_part
    window plot as (
        partition by study_id, recipe_id, testset_names, metric, pair, filter, group_name
    )
)

select
    study,
    task,
    metric,
    filter,
    region,
    avg(score) filter (where level = 1) as alone,
    avg(score) as in_combinations,
    min(score) filter (where not is_outlier) as low_whisker,
    min(q25) as q25,
    median(score) as median,
    min(q75) as q75,
    max(score) filter (where not is_outlier) as high_whisker,
    string_agg(selection, ', ' order by position) filter (where is_outlier) as outliers,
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
    study_id,
    pair
from boxed
group by all
having max(level) > 1
order by study, group_by, engine, settings, task, testsets, metric, profile, filter, group_name
