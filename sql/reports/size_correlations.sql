-- One row is Spearman's correlation between a study's scores and their models' numbers of tokens.
-- Figures 9 and 13 of Milovanović (2023). Selections share tweets, so points are not independent.
--
-- - `points`: 'selections' or 'single filters' (which includes `all_tweets`), in one group or as
--   means over groups; or 'models', which is every selection's similarity in every compared group.
create or replace view size_correlations as
with listed as (
    select
        -- Rounding makes equal accuracies tie, even if they were summed in different orders.
        * replace (round(score, 12) as score),
        unnest([
            'selections',
            case when level <= 1 then 'single filters' end,
            case when task = 'similarity' and is_compared then 'models' end
        ]) as points
    from main.study_scores
    where score is not null
),

chosen as (
    select
        * replace (
            case when points != 'models' then region end as region,
            case when points != 'models' then group_name end as group_name
        )
    from listed
    where points is not null
),

ranked as (
    select
        *,
        -- The difference is twice the rank plus a constant, with the mean rank for tied values.
        rank() over (plot order by score asc) - rank() over (plot order by score desc) as by_score,
        rank() over (plot order by n_tokens asc) - rank() over (plot order by n_tokens desc)
            as by_size
    from chosen
    window plot as (
        partition by study_id, profile, testset_names, metric, pair, points, group_name
    )
)

select
    study,
    task,
    metric,
    points,
    region,
    case
        when count(*) > 2 and max(by_score) > 0 and max(by_size) > 0 then corr(by_score, by_size)
    end as spearman,
    count(*) as n_points,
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
    cohort_id,
    study_id,
    pair
from ranked
group by all
order by study, group_by, engine, settings, task, testsets, metric, profile, points, group_name
