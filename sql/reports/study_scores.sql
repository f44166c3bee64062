-- A selection's score in a study, with its size: the mean over its seeds. For semantic change,
-- `region` is the focus. A null region is the mean over the named regions, or over the foci.
-- Tables 14, 17, 19 and 20 and Figures 9 and 13 of Milovanović (2023).
--
-- A mean is given only if all its parts have a score. Otherwise `status` says why one has not: it
-- is 'empty', is 'waiting' to be trained or scored, or knows too few test words ('undefined').
create or replace view study_scores as
with by_seed as (
    select * from internal.study_similarity
    union all by name
    select * from internal.study_change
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
        case when bool_and(status = 'scored') then avg(score) end as score,
        case when bool_and(status in ('scored', 'undefined')) then avg(missing_pct) end
            as missing_pct,
        case when bool_and(status in ('scored', 'undefined')) then avg(n_tokens) end as n_tokens,
        count(distinct seed) as n_seeds,
        arg_min(status, list_position(['empty', 'waiting', 'undefined', 'scored'], status))
            as status
    from by_seed
    group by
        study_id, position, task, testsets, is_synthetic, metric, measure,
        region in ('all', 'unknown'), rollup (region)
    having region is not null or not bool_or(region in ('all', 'unknown'))
),

selections as (
    select distinct * exclude (region, seed) from internal.study_requests
)

select
    studies.study,
    means.task,
    means.metric,
    selections.filter,
    means.region,
    means.score,
    means.status,
    means.missing_pct,
    cast(means.n_tokens as bigint) as n_tokens,
    means.n_seeds,
    means.measure,
    len(selections.parts) as level,
    selections.parts,
    means.position,
    means.testsets,
    means.is_synthetic,
    selections.profile,
    studies.engine,
    studies.settings,
    studies.lookup
from means
inner join internal.studies as studies on means.study_id = studies.study_id
inner join selections
    on means.study_id = selections.study_id and means.position = selections.position
order by
    studies.study asc, studies.engine asc, studies.settings asc, means.task desc,
    means.testsets asc, means.metric asc, means.position asc, means.region asc nulls last
