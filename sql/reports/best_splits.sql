-- One row is a pair of groups, with its accuracy at the split that is best for all pairs together.
-- Tables 31 and 32 of Milovanović (2023).
--
-- - `tuned_accuracy`, `tuned_sum`, `tuned_mean`: the pair's accuracy, and the sum and mean over
--   pairs. They are optimistic, because the split is chosen by looking at the answers.
-- - `cross_validated_mean`: that mean when the split is chosen on other words than those it scores.
create or replace view best_splits as
with scores as (
    select
        *,
        max(accuracy) filter (where metric = 'best_split_cv') over comparison
            as cross_validated_mean
    from internal.comparison_scores
    window comparison as (partition by model_ids, testset, lookup)
    -- The split is the same for every focus.
    qualify is_tuned and pair is not null and focus = min(focus) over comparison
)

select
    filter,
    array_to_string(pair, ' vs ') as pair,
    split as n_called_changed,
    n_words - split as n_called_stable,
    accuracy as tuned_accuracy,
    sum(accuracy) over comparison as tuned_sum,
    avg(accuracy) over comparison as tuned_mean,
    cross_validated_mean,
    testset,
    is_synthetic,
    seed,
    profile,
    engine,
    settings,
    lookup,
    model_ids,
    group_by,
    recipe_id,
    cohort_id
from scores
window comparison as (partition by model_ids, testset, lookup)
order by group_by, testset, profile, engine, settings, lookup, filter, seed, model_ids, pair
