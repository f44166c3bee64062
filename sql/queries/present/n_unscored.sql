-- The number of current models that have no score, although a test set applies to them.
with scored as (
    select model_id from similarity_scores
    where is_current
    union
    select model_id from classification_scores
    where is_current
    union
    select unnest(model_ids) as model_id from change_scores
    where is_current
),

compared as (
    select unnest(model_ids) as model_id from internal.comparisons
    where len(model_ids) > 1
)

select count(*)
from models
anti join scored on models.model_id = scored.model_id
where
    models.is_current and not models.is_control
    and exists (
        select 1 from internal.testsets as testsets
        where
            testsets.kind != 'change'
            or models.model_id in (select compared.model_id from compared)
    )
