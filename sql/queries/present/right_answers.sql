-- A model among $1, on the test set $2 with the stamp $3: which texts it classifies correctly with
-- mean pooling, and which texts its two baselines classify correctly.
select
    scores.is_right,
    first(baselines.is_right) filter (where baselines.baseline = 'bag_of_words') as bag_of_words,
    first(baselines.is_right) filter (where baselines.baseline = 'majority') as majority
from internal.classification_scores as scores
inner join internal.runs as runs on scores.model_id = runs.model_id
inner join internal.recipes as recipes on runs.recipe_id = recipes.recipe_id
inner join internal.classification_baselines as baselines
    on
        scores.testset = baselines.testset
        and scores.testset_stamp = baselines.testset_stamp
        and recipes.profile = baselines.profile
        and recipes.profile_revision = baselines.profile_revision
where
    list_contains($1, scores.model_id)
    and scores.testset = $2
    and scores.testset_stamp = $3
    and scores.pooling = 'mean'
group by scores.model_id, scores.is_right
