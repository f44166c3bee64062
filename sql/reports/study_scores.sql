-- One row is a study's selection with its mean score over seeds on one metric, and its size.
-- Tables 14, 17, 19 and 20 and Figures 9 and 13 of Milovanović (2023).
--
-- - `region`, `group_name`: the group or, for change, the focus. Null is the mean over them.
-- - `status`: 'scored' only if every group, seed and set has a score. Otherwise `score` is null,
--   because a model is 'empty', is 'waiting' to be trained or scored, or knows too few test words
--   ('undefined').
-- - `missing_pct`: the percentage of test pairs or words that were left out.
-- - `common_score`: the similarity on the pairs that all of tier 1 know. Null outside that tier.
-- - `pair`: the names of the two groups, if the metric is of one pair of groups.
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
        testset_names,
        is_synthetic,
        metric,
        pair,
        measure,
        is_compared,
        group_name,
        seed,
        avg(score order by group_name) as score,
        case when count(common_score) = count(*) then avg(common_score order by group_name) end
            as common_score,
        case when count(common_score) = count(*) then min(n_common) end as n_common,
        case when group_name is not null then min(items_id) end as items_id,
        avg(missing_pct order by group_name) as missing_pct,
        avg(n_tokens) as n_tokens,
        min(list_position(['empty', 'waiting', 'undefined', 'scored'], status)) as progress
    from parts
    group by
        study_id, position, task, testset_names, is_synthetic, metric, pair, measure, is_compared,
        seed, rollup (group_name)
    having group_name is not null or is_compared
),

means as (
    select
        * exclude (
            seed, score, common_score, n_common, items_id, missing_pct, n_tokens, progress
        ),
        case when min(progress) = 4 then avg(score order by seed) end as score,
        case when min(progress) = 4 then stddev_samp(score order by seed) end as score_sd,
        min(progress) = 4 and count(common_score) = count(*) as has_common_score,
        avg(common_score order by seed) as common_score,
        stddev_samp(common_score order by seed) as common_sd,
        min(n_common) as n_common,
        min(items_id) as items_id,
        case when min(progress) >= 3 then avg(missing_pct order by seed) end as missing_pct,
        case when min(progress) >= 3 then avg(n_tokens) end as n_tokens,
        count(*) as n_seeds,
        list_extract(['empty', 'waiting', 'undefined', 'scored'], min(progress)) as status
    from by_seed
    group by all
),

selections as (
    select distinct on (study_id, position) * exclude (group_name, region, is_compared, seed)
    from internal.labelled_requests
)

select
    selections.study,
    means.task,
    means.metric,
    selections.filter,
    case when selections.group_by = 'region' then means.group_name end as region,
    means.score,
    means.status,
    means.score_sd,
    means.missing_pct,
    case when means.has_common_score then means.common_score end as common_score,
    case when means.has_common_score then means.common_sd end as common_sd,
    means.n_common,
    means.items_id,
    cast(means.n_tokens as bigint) as n_tokens,
    means.n_seeds,
    means.measure,
    len(selections.parts) as level,
    selections.parts,
    means.position,
    array_to_string(means.testset_names, ', ') as testsets,
    means.is_synthetic,
    selections.profile,
    selections.engine,
    selections.settings,
    selections.lookup,
    selections.group_by,
    means.group_name,
    means.is_compared and means.group_name is not null as is_compared,
    means.testset_names,
    selections.recipe_id,
    selections.cohort_id,
    selections.study_id,
    selections.can_have_control,
    selections.has_own_params,
    means.pair
from means
inner join selections
    on means.study_id = selections.study_id and means.position = selections.position
order by
    selections.study asc, selections.group_by asc, selections.engine asc, selections.settings asc,
    means.task desc, testsets asc, means.metric asc, means.position asc,
    means.group_name asc nulls last
