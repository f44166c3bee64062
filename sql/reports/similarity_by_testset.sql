-- A filter's word-similarity scores in one region on one test set: the mean over its seeds.
-- Tables 21 to 30 of Milovanović (2023).
--
-- n_seeds counts those with which the correlation is defined.
create or replace view similarity_by_testset as
select
    models.filter,
    models.region,
    scores.testset,
    avg(scores.spearman) as spearman,
    avg(scores.pearson) as pearson,
    avg(scores.oov_pct) as oov_pct,
    min(scores.n_pairs) as n_pairs,
    count(scores.spearman) as n_seeds,
    sets.is_synthetic,
    models.profile,
    models.engine,
    models.settings,
    scores.lookup
from main.similarity_scores as scores
inner join main.models as models on scores.model_id = models.model_id
inner join internal.testsets as sets on scores.testset = sets.name
where scores.is_current
group by all
order by
    models.profile, models.engine, models.settings, scores.lookup,
    models.filter, models.region, scores.testset
