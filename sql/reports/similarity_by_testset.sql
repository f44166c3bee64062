-- One row is a filter's mean word similarity over seeds, in one group on one test set.
-- Tables 21 to 30 of Milovanović (2023).
--
-- - `n_seeds`: the number of seeds for which the correlation is defined.
-- - `common_spearman`: as in `similarity_by_model`. It is null for a set that is not `in_mean`.
create or replace view similarity_by_testset as
select
    scores.filter,
    scores.region,
    scores.testset,
    avg(scores.spearman) as spearman,
    stddev_samp(scores.spearman) as spearman_sd,
    avg(scores.pearson) as pearson,
    avg(scores.oov_pct) as oov_pct,
    min(scores.n_pairs) as n_pairs,
    case when count(common.tier) = count(*) then avg(common.spearman) end as common_spearman,
    case when count(common.tier) = count(*) then stddev_samp(common.spearman) end as common_sd,
    case when count(common.tier) = count(*) then avg(common.pearson) end as common_pearson,
    min(common.n_pairs) as n_common,
    min(common.items_id) as items_id,
    count(scores.spearman) as n_seeds,
    scores.is_synthetic,
    scores.profile,
    scores.engine,
    any_value(scores.settings) as settings,
    scores.lookup,
    scores.group_by,
    scores.group_name,
    scores.recipe_id,
    scores.cohort_id
from internal.cohort_scores as scores
left join internal.common_scores as common
    on
        scores.scores_stamp = common.scores_stamp
        and scores.model_id = common.model_id
        and scores.testset = common.testset
        and common.panel = 'filters'
        and common.tier = 1
where
    scores.study_id is null and scores.task = 'similarity' and scores.is_scored
    and not scores.is_control
group by all
order by
    scores.group_by, scores.profile, scores.engine, settings, scores.lookup, scores.filter,
    scores.group_name, scores.testset
