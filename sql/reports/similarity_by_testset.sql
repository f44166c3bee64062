-- One row is a filter's mean word similarity over seeds, in one group on one test set.
-- Tables 21 to 30 of Milovanović (2023).
--
-- - `n_seeds`: the number of seeds for which the correlation is defined.
-- - `common_spearman`: as in `similarity_by_model`. It is null for a set that is not `in_mean`.
create or replace view similarity_by_testset as
select
    filter,
    region,
    testset,
    avg(spearman) as spearman,
    stddev_samp(spearman) as spearman_sd,
    avg(pearson) as pearson,
    avg(oov_pct) as oov_pct,
    min(n_pairs) as n_pairs,
    case when count(n_common) = count(*) then avg(common_spearman) end as common_spearman,
    case when count(n_common) = count(*) then stddev_samp(common_spearman) end as common_sd,
    case when count(n_common) = count(*) then avg(common_pearson) end as common_pearson,
    min(n_common) as n_common,
    min(items_id) as items_id,
    count(spearman) as n_seeds,
    is_synthetic,
    profile,
    engine,
    any_value(settings) as settings,
    lookup,
    group_by,
    group_name,
    recipe_id,
    cohort_id
from internal.testset_similarity
where study_id is null and panel = 'filters'
group by all
order by group_by, profile, engine, settings, lookup, filter, group_name, testset
