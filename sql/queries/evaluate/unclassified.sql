-- A current model that is no control, and a classification set on which it has no score.
select
    sets.name,
    sets.stamp,
    models.profile,
    models.content,
    models.model_id
from internal.testsets as sets
cross join models
anti join internal.classification_scores as scores
    on
        models.model_id = scores.model_id
        and sets.name = scores.testset
        and sets.stamp = scores.testset_stamp
where sets.kind = 'classification' and models.is_current and not models.is_control
order by sets.name, models.model_id
