-- One row is a metric's score on a change set, for one seed's models or for a discovery.
--
-- - `accuracy`, `spearman`: the score, on a set of classes or on a graded set.
-- - `low`, `high`: its 95% interval.
-- - `p_value`: the probability that a random ranking scores as well.
-- - `chance_low`, `chance_high`: the range in which 95% of random rankings score.
-- - `auc`: the probability that a changed word is ranked above a stable word.
-- - `split`: how many words are called changed. `is_tuned` is true if the answers chose it.
-- - `is_current`: false once a model is stale or the set has been replaced.
create or replace view change_scores as
with scores as (
    select
        runs.filter,
        scores.focus,
        runs.profile,
        runs.engine,
        runs.seed,
        runs.settings,
        scores.* exclude (focus, model_ids, revision, pair),
        scores.model_ids,
        runs.is_control,
        runs.group_by,
        runs.recipe_id,
        runs.cohort_id,
        comparisons.model_ids is not null as has_current_models
    from internal.change_scores as scores
    inner join internal.labelled_runs as runs on scores.model_ids[1] = runs.model_id
    left join internal.comparisons as comparisons on scores.model_ids = comparisons.model_ids
    union all by name
    select
        runs.filter,
        runs.focus,
        runs.profile,
        runs.engine,
        runs.seed,
        runs.settings,
        runs.controls,
        runs.group_by,
        runs.recipe_id,
        'discovery' as metric,
        scores.*,
        false as is_tuned,
        false as is_control,
        runs.is_current as has_current_models
    from internal.discovery_scores as scores
    inner join internal.stamped_discoveries as runs on scores.discovery_id = runs.discovery_id
)

select
    scores.* exclude (testset_stamp, has_current_models, recipe_id, cohort_id),
    scores.has_current_models and sets.name is not null as is_current,
    scores.recipe_id,
    scores.cohort_id
from scores
left join internal.testsets as sets
    on scores.testset = sets.name and scores.testset_stamp = sets.stamp
