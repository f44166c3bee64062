-- One row is a box plot of the scores of a study's selections that include one filter.
-- Figures 8 and 10 of Milovanović (2023).
--
-- - `low_whisker`, `high_whisker`: the farthest scores within 1.5 box lengths of the box.
-- - `outliers`: the selections beyond the whiskers.
create or replace view combination_spreads as
with boxed as (
    select
        *,
        quantile_cont(score, 0.25) over plot as q25,
        quantile_cont(score, 0.75) over plot as q75,
        -- Accuracies come in steps, so a score can be exactly at the limit, apart from rounding.
        round(greatest(q25 - score, score - q75) - 1.5 * (q75 - q25), 9) > 0 as is_outlier
    from internal.study_parts
    window plot as (partition by study_id, recipe_id, testset_names, metric, filter, group_name)
)

select
    study,
    task,
    metric,
    filter,
    region,
    min(score) filter (where not is_outlier) as low_whisker,
    q25,
    median(score) as median,
    q75,
    max(score) filter (where not is_outlier) as high_whisker,
    string_agg(selection, ', ' order by position) filter (where is_outlier) as outliers,
    count(*) as n_selections,
    count(score) as n_scored,
    max(missing_pct) filter (where score is not null) as most_missing_pct,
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
from boxed
group by all
order by study, group_by, engine, settings, task, testsets, metric, profile, filter, group_name
