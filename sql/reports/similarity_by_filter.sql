-- One row is a filter's word similarity: the mean of its rows of `similarity_by_region` over the
-- groups in `regions`, best first. Table 14 of Milovanović (2023).
--
-- The regions `all` and `unknown` have separate rows, as do groups scored on different test sets.
create or replace view similarity_by_filter as
with means as (
    select
        filter,
        avg(spearman) as spearman,
        -- Each group has separate models, so the variances add.
        case when count(spearman_sd) = count(*) then sqrt(avg(spearman_sd ^ 2) / count(*)) end
            as spearman_sd,
        avg(pearson) as pearson,
        avg(oov_pct) as oov_pct,
        case when count(n_common) = count(*) then avg(common_spearman) end as common_spearman,
        case when count(common_sd) = count(*) then sqrt(avg(common_sd ^ 2) / count(*)) end
            as common_sd,
        case when count(n_common) = count(*) then avg(common_pearson) end as common_pearson,
        case when count(n_common) = count(*) then min(n_common) end as n_common,
        cast(avg(n_tokens) as bigint) as mean_tokens,
        min(n_seeds) as n_seeds,
        string_agg(group_name, ', ' order by group_name) as regions,
        any_value(testsets) as testsets,
        is_synthetic,
        profile,
        engine,
        any_value(settings) as settings,
        lookup,
        group_by,
        testset_names,
        recipe_id,
        cohort_id,
        count(*) as n_groups,
        case when not is_compared then group_name end as separate_group
    from main.similarity_by_region
    group by all
)

select * exclude (separate_group) from means
order by
    group_by asc, is_synthetic asc, engine asc, settings asc, lookup asc, n_groups desc,
    regions asc, round(common_spearman, 12) desc nulls last, round(oov_pct, 9) asc,
    filter asc, profile asc, testsets asc
