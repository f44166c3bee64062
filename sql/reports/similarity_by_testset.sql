-- A filter's word-similarity scores in one region on one test set: the mean over its seeds.
-- Tables 21 to 30 of Milovanović (2023).
--
-- n_seeds counts those with which the correlation is defined. A set that means leave out has no
-- common pairs.
create or replace view similarity_by_testset as
with common as (
    select * from internal.common_by_testset
    where study_id = 0 and panel = 'filters' and tier = 1
)

select
    models.filter,
    models.region,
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
    sets.is_synthetic,
    models.profile,
    models.engine,
    models.settings,
    scores.lookup
from main.similarity_scores as scores
inner join main.models as models on scores.model_id = models.model_id
inner join internal.testsets as sets on scores.testset = sets.name
left join common
    on
        scores.model_id = common.model_id
        and scores.testset = common.testset
        and scores.lookup = common.lookup
where scores.is_current and not models.is_control
group by all
order by
    models.profile, models.engine, models.settings, scores.lookup,
    models.filter, models.region, scores.testset
