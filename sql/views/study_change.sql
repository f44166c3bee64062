-- A study's selection and seed, a focus region, a change test set and a metric.
--
-- There is no score unless every region has a model, since one against other controls would not
-- compare.
create or replace view internal.study_change as
with places as (
    select distinct
        study_id,
        region,
        focus
    from internal.study_runs
    where region not in ('all', 'unknown')
),

metrics as (
    select
        study_id,
        unnest(
            ['avg', 'pair_mean', 'neighbours', 'frequency']
            || case when count(*) > 2 then ['diff', 'ratio'] else [] end
        ) as metric
    from places
    group by study_id
    having count(*) > 1
    union all
    select
        a.study_id,
        a.region || ' vs ' || b.region as metric
    from places as a
    inner join places as b on a.study_id = b.study_id and a.region < b.region
),

compared as (
    select
        runs.study_id,
        runs.position,
        runs.seed,
        runs.lookup,
        list_sort(list(runs.model_id)) as model_ids,
        avg(embeddings.n_tokens) as n_tokens,
        bool_or(runs.status = 'empty') as is_empty
    from internal.study_runs as runs
    left join internal.embeddings as embeddings on runs.embedding_id = embeddings.embedding_id
    where runs.region not in ('all', 'unknown')
    group by all
)

select
    compared.* exclude (lookup, model_ids, is_empty),
    places.region,
    sets.name as testsets,
    sets.is_synthetic,
    'change' as task,
    metrics.metric,
    case when sets.is_graded then 'spearman' else 'accuracy' end as measure,
    coalesce(scores.accuracy, scores.spearman) as score,
    100 * scores.n_missing / sets.n_items as missing_pct,
    case
        when compared.is_empty then 'empty'
        when scores.metric is null then 'waiting'
        when coalesce(scores.accuracy, scores.spearman) is null then 'undefined'
        else 'scored'
    end as status
from compared
inner join places
    on compared.study_id = places.study_id and places.region = coalesce(places.focus, places.region)
inner join metrics on compared.study_id = metrics.study_id
inner join internal.scoped_testsets as sets
    on compared.study_id = sets.study_id and sets.kind = 'change'
left join internal.change_scores as scores
    on
        compared.model_ids = scores.model_ids
        and compared.lookup = scores.lookup
        and places.region = scores.focus
        and metrics.metric = scores.metric
        and sets.name = scores.testset
        and sets.stamp = scores.testset_stamp
