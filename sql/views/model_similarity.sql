-- A row of similarity_by_model, for controls too.
create or replace view internal.model_similarity as
with means as (
    select
        scores.model_id,
        scores.lookup,
        testsets.is_synthetic,
        avg(scores.spearman) as spearman,
        avg(scores.pearson) as pearson,
        coalesce(
            avg(scores.oov_pct) filter (where scores.spearman is not null), avg(scores.oov_pct)
        ) as oov_pct,
        string_agg(scores.testset, ', ' order by scores.testset)
        filter (where scores.spearman is not null) as testsets
    from main.similarity_scores as scores
    inner join main.testsets as testsets on scores.testset = testsets.name
    where scores.is_current and testsets.in_mean
    group by all
),

common as (
    select * from internal.common_by_model
    where study_id = 0 and tier = 1 and panel = 'filters'
)

select
    models.model_id,
    models.filter,
    models.region,
    means.spearman,
    means.pearson,
    means.oov_pct,
    common.spearman as common_spearman,
    common.pearson as common_pearson,
    common.n_pairs as n_common,
    common.items_id,
    models.n_tweets,
    models.n_tokens,
    models.seed,
    means.testsets,
    means.is_synthetic,
    models.profile,
    models.engine,
    models.settings,
    means.lookup,
    models.is_control
from means
inner join main.models as models on means.model_id = models.model_id
left join common
    on
        means.model_id = common.model_id
        and means.lookup = common.lookup
        and means.is_synthetic = common.is_synthetic
