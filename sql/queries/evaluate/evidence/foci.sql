-- A comparison and a current change set, with each focus that has been scored.
select
    scores.model_ids,
    scores.lookup,
    scores.testset,
    list(distinct scores.focus) as foci
from internal.change_scores as scores
inner join internal.testsets as sets
    on scores.testset = sets.name and scores.testset_stamp = sets.stamp
semi join internal.comparisons as comparisons on scores.model_ids = comparisons.model_ids
group by all
