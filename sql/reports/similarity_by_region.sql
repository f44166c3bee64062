-- One row is a filter in one group: the mean and standard deviation over seeds of its rows of
-- `similarity_by_model`.
--
-- Rows are ranked on the common pairs, because a model that knows few words is otherwise scored on
-- easier pairs. Filters outside tier 1 come last.
create or replace view similarity_by_region as
with means as (
    select
        filter,
        region,
        avg(spearman) as spearman,
        stddev_samp(spearman) as spearman_sd,
        avg(pearson) as pearson,
        avg(oov_pct) as oov_pct,
        case when count(n_common) = count(*) then avg(common_spearman) end as common_spearman,
        case when count(n_common) = count(*) then stddev_samp(common_spearman) end as common_sd,
        case when count(n_common) = count(*) then avg(common_pearson) end as common_pearson,
        case when count(n_common) = count(*) then min(n_common) end as n_common,
        min(items_id) as items_id,
        cast(avg(n_tweets) as bigint) as n_tweets,
        cast(avg(n_tokens) as bigint) as n_tokens,
        count(*) as n_seeds,
        any_value(testsets) as testsets,
        is_synthetic,
        profile,
        engine,
        any_value(settings) as settings,
        lookup,
        group_by,
        group_name,
        is_compared,
        testset_names,
        len(testset_names) as n_testsets,
        recipe_id,
        cohort_id,
        can_have_control
    from internal.model_similarity
    where panel = 'filters'
    group by all
)

select * from means
order by
    group_by asc, is_synthetic asc, engine asc, settings asc, lookup asc, group_name asc,
    round(common_spearman, 12) desc nulls last, round(oov_pct, 9) asc,
    filter asc, profile asc, testsets asc
