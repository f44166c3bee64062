-- One row is a row of similarity_by_model, in one panel of internal.testset_similarity.
create or replace view internal.model_similarity as
select
    model_id,
    run_name as filter,
    region,
    avg(spearman order by testset) as spearman,
    avg(pearson order by testset) as pearson,
    coalesce(avg(oov_pct) filter (where spearman is not null), avg(oov_pct)) as oov_pct,
    avg(common_spearman order by testset) as common_spearman,
    avg(common_pearson order by testset) as common_pearson,
    cast(sum(n_common) as integer) as n_common,
    min(items_id) as items_id,
    n_tweets,
    n_tokens,
    seed,
    string_agg(testset, ', ' order by testset) filter (where spearman is not null) as testsets,
    is_synthetic,
    profile,
    engine,
    any_value(settings) as settings,
    lookup,
    group_by,
    group_name,
    is_compared,
    list_sort(list(testset) filter (where spearman is not null)) as testset_names,
    recipe_id,
    cohort_id,
    can_have_control,
    panel
from internal.testset_similarity
where in_mean and study_id is null
group by all
