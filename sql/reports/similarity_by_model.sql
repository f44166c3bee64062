-- A current model's mean word-similarity scores, over the sets that `testsets` names: on the pairs
-- that it knows, and on the n_common that every filter in tier 1 of its region knows.
--
-- Synthetic and real sets are averaged apart. A set on which the correlation is not defined is left
-- out of the mean and of `testsets`; if that leaves none, the scores are null.
create or replace view similarity_by_model as
select
    model_id,
    filter,
    region,
    spearman,
    pearson,
    oov_pct,
    common_spearman,
    common_pearson,
    n_common,
    items_id,
    n_tweets,
    n_tokens,
    seed,
    testsets,
    is_synthetic,
    profile,
    engine,
    settings,
    lookup,
    group_by,
    group_name,
    recipe_id,
    cohort_id
from internal.model_similarity
where study_id is null and panel = 'filters'
order by model_id, lookup, is_synthetic
