-- A study's model and a correlation: the mean over the study's similarity sets, real or synthetic.
--
-- There is no score unless every set has one, since a mean over other sets would not compare.
create or replace view internal.study_similarity as
with sets as (
    select
        study_id,
        is_synthetic,
        list(name || ':' || stamp) as stamps,
        string_agg(name, ', ' order by name) as testsets
    from internal.scoped_testsets
    where kind = 'similarity' and in_mean
    group by all
),

common as (
    select * from internal.common_by_model
    where panel = 'filters' and tier = 1
),

means as (
    select
        runs.study_id,
        runs.position,
        runs.region,
        runs.seed,
        runs.status,
        runs.model_id,
        runs.lookup,
        embeddings.n_tokens,
        sets.testsets,
        sets.is_synthetic,
        len(sets.stamps) as n_sets,
        count(scores.oov_pct) as n_tried,
        count(scores.spearman) as n_defined,
        [
            avg(scores.spearman order by scores.testset),
            avg(scores.pearson order by scores.testset)
        ] as correlations,
        avg(scores.oov_pct order by scores.testset) as missing_pct
    from internal.study_runs as runs
    inner join sets on runs.study_id = sets.study_id
    left join internal.embeddings as embeddings on runs.embedding_id = embeddings.embedding_id
    left join internal.similarity_scores as scores
        on
            runs.model_id = scores.model_id
            and runs.lookup = scores.lookup
            and list_contains(sets.stamps, scores.testset || ':' || scores.testset_stamp)
    group by all
)

select
    means.* exclude (status, model_id, lookup, n_sets, n_tried, n_defined, correlations),
    'similarity' as task,
    unnest(['spearman', 'pearson']) as metric,
    unnest(['spearman', 'pearson']) as measure,
    unnest(correlations) as score,
    unnest([common.spearman, common.pearson]) as common_score,
    common.n_pairs as n_common,
    common.items_id,
    case
        when status != 'trained' then status
        when n_tried < n_sets then 'waiting'
        when n_defined < n_sets then 'undefined'
        else 'scored'
    end as status
from means
left join common
    on
        means.study_id = common.study_id
        and means.model_id = common.model_id
        and means.lookup = common.lookup
        and means.is_synthetic = common.is_synthetic
