-- A current model's mean word-similarity scores, over the sets that `testsets` names.
--
-- Synthetic and real sets are averaged apart. A set on which the correlation is not defined is left
-- out of the mean and of `testsets`; if that leaves none, the scores are null.
create or replace view similarity_by_model as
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
)

select
    models.model_id,
    models.filter,
    models.region,
    means.spearman,
    means.pearson,
    means.oov_pct,
    models.n_tweets,
    models.n_tokens,
    models.seed,
    means.testsets,
    means.is_synthetic,
    models.profile,
    models.engine,
    models.settings,
    means.lookup
from means
inner join main.models as models on means.model_id = models.model_id
order by models.model_id, means.lookup, means.is_synthetic
