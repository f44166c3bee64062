-- A model's correlations with the ratings of a similarity set.
create or replace view similarity_scores as
select
    scores.* exclude (cosines, testset_stamp),
    models.is_current and testsets.name is not null as is_current
from internal.similarity_scores as scores
inner join main.models as models on scores.model_id = models.model_id
left join internal.testsets as testsets
    on scores.testset = testsets.name and scores.testset_stamp = testsets.stamp
