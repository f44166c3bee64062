-- A pair of regions' accuracy at the cut that is best for all the pairs together.
-- Tables 31 and 32 of Milovanović (2023).
--
-- The cut is chosen by looking at the answers, so these scores flatter; cross_validated_mean is the
-- honest twin of tuned_mean. The cut is the same for every focus, and is not averaged over seeds.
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
