-- A model's cosines for the pairs of a current test set.
select
    scores.model_id,
    scores.lookup,
    scores.testset,
    scores.cosines
from internal.similarity_scores as scores
inner join internal.testsets as sets
    on scores.testset = sets.name and scores.testset_stamp = sets.stamp
