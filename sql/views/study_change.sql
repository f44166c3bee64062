-- One row is a study's selection and seed, a focus, a change set and a metric, with its score.
--
-- There is no score unless every group has a model, because a score against fewer groups could not
-- be compared with the other rows.
create or replace view internal.study_change as
with groups as (
    select distinct
        study_id,
        group_name
    from internal.labelled_requests
    where is_compared
),

metrics as (
    select
        study_id,
        unnest(
            ['avg', 'pair_mean', 'neighbours', 'frequency']
            || case when count(*) > 2 then ['diff', 'ratio'] else [] end
        ) as metric
    from groups
    group by study_id
    having count(*) > 1
    union all by name
    select
        a.study_id,
        [a.group_name, b.group_name] as pair,
        a.group_name || ' vs ' || b.group_name as metric
    from groups as a
    inner join groups as b on a.study_id = b.study_id and a.group_name < b.group_name
),

foci as (
    select
        study_id,
        position,
        seed,
        group_name,
        is_compared,
        lookup,
        case when len(model_ids) = count(*) over every_group then model_ids end as model_ids,
        avg(n_tokens) over every_group as n_tokens,
        bool_or(status = 'empty') over every_group as is_empty
    from internal.study_runs
    where is_compared
    window every_group as (partition by study_id, position, seed)
    qualify group_name = coalesce(focus, group_name)
)

select
    foci.* exclude (lookup, model_ids, is_empty),
    [sets.name] as testset_names,
    sets.is_synthetic,
    'change' as task,
    metrics.metric,
    metrics.pair,
    case when sets.is_graded then 'spearman' else 'accuracy' end as measure,
    coalesce(scores.accuracy, scores.spearman) as score,
    100 * scores.n_missing / sets.n_items as missing_pct,
    case
        when foci.is_empty then 'empty'
        when scores.metric is null then 'waiting'
        when coalesce(scores.accuracy, scores.spearman) is null then 'undefined'
        else 'scored'
    end as status
from foci
inner join metrics on foci.study_id = metrics.study_id
inner join internal.cohort_testsets as sets
    on foci.study_id = sets.study_id and sets.kind = 'change'
left join internal.change_scores as scores
    on
        foci.model_ids = scores.model_ids
        and foci.lookup = scores.lookup
        and foci.group_name = scores.focus
        and coalesce(metrics.pair, [metrics.metric]) = coalesce(scores.pair, [scores.metric])
        and not scores.is_tuned
        and sets.name = scores.testset
        and sets.stamp = scores.testset_stamp
