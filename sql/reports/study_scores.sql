-- A selection's score in a study, with its size: the mean over its seeds. For semantic change,
-- `region` is the focus. A null region is the mean over the named regions, or over the foci.
-- Tables 14, 17, 19 and 20 and Figures 9 and 13 of Milovanović (2023).
--
-- A mean is given only if all its parts have a score. Otherwise `status` says why one has not: it
-- is 'empty', is 'waiting' to be trained or scored, or knows too few test words ('undefined').
-- common_score is the similarity on the pairs that all of tier 1 know, and null outside that tier.
create or replace view study_scores as
with parts as (
    select * from internal.study_similarity
    union all by name
    select * from internal.study_change
),

-- Sums are taken in a fixed order, so that a query gives the same digits each time.
by_seed as (
    select
        study_id,
        position,
        task,
        testsets,
        is_synthetic,
        metric,
        measure,
        seed,
        region,
        avg(score order by region) as score,
        case when count(common_score) = count(*) then avg(common_score order by region) end
            as common_score,
        case when count(common_score) = count(*) then min(n_common) end as n_common,
        case when region is not null then min(items_id) end as items_id,
        avg(missing_pct order by region) as missing_pct,
        avg(n_tokens) as n_tokens,
        min(list_position(['empty', 'waiting', 'undefined', 'scored'], status)) as progress
    from parts
    group by
        study_id, position, task, testsets, is_synthetic, metric, measure, seed,
        region in ('all', 'unknown'), rollup (region)
    having region is not null or not bool_or(region in ('all', 'unknown'))
),

means as (
    select
        study_id,
        position,
        task,
        testsets,
        is_synthetic,
        metric,
        measure,
        region,
        min(progress) = 4 and count(common_score) = count(*) as is_whole,
        case when min(progress) = 4 then avg(score order by seed) end as score,
        case when min(progress) = 4 then stddev_samp(score order by seed) end as score_sd,
        case when is_whole then avg(common_score order by seed) end
            as common_score,
        case when is_whole then stddev_samp(common_score order by seed) end
            as common_sd,
        min(n_common) as n_common,
        min(items_id) as items_id,
        case when min(progress) >= 3 then avg(missing_pct order by seed) end as missing_pct,
        case when min(progress) >= 3 then avg(n_tokens) end as n_tokens,
        count(*) as n_seeds,
        list_extract(['empty', 'waiting', 'undefined', 'scored'], min(progress)) as status
    from by_seed
    group by study_id, position, task, testsets, is_synthetic, metric, measure, region
),

selections as (
    select distinct * exclude (group_name, seed) from internal.study_requests
)

select
    studies.study,
    means.task,
    means.metric,
    selections.filter,
    means.region,
    means.score,
    means.status,
    means.score_sd,
    means.missing_pct,
    means.common_score,
    means.common_sd,
    means.n_common,
    means.items_id,
    cast(means.n_tokens as bigint) as n_tokens,
    means.n_seeds,
    means.measure,
    len(selections.parts) as level,
    selections.parts,
    means.position,
    means.testsets,
    means.is_synthetic,
    recipes.profile,
    studies.engine,
    studies.settings,
    studies.lookup
from means
inner join internal.studies as studies on means.study_id = studies.study_id
inner join selections
    on means.study_id = selections.study_id and means.position = selections.position
inner join internal.recipes as recipes on selections.recipe_id = recipes.recipe_id
order by
    studies.study asc, studies.engine asc, studies.settings asc, means.task desc,
    means.testsets asc, means.metric asc, means.position asc, means.region asc nulls last
