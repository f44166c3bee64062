-- One row is a model's correlations with the ratings of one similarity set.
--
-- - `lookup`: 'profile' if test words were tokenised like the model's text, or else 'as typed'.
-- - `oov_pct`: the percentage of pairs that have a word the model lacks. They are left out.
-- - `n_pairs`: the number of pairs that were scored.
-- - `is_current`: false once the model is stale or the test set has been replaced.
create or replace view similarity_scores as
select
    scores.* exclude (cosines, testset_stamp),
    runs.is_current and sets.name is not null as is_current
from internal.similarity_scores as scores
inner join internal.stamped_runs as runs on scores.model_id = runs.model_id
left join internal.testsets as sets
    on scores.testset = sets.name and scores.testset_stamp = sets.stamp
