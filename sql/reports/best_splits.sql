-- A pair of regions' accuracy at the cut that is best for all the pairs together.
-- Tables 31 and 32 of Milovanović (2023).
--
-- The cut is chosen by looking at the answers, so these scores flatter; cross_validated_mean is the
-- honest twin of tuned_mean. The cut is the same for every focus, and is not averaged over seeds.
create or replace view best_splits as
with pairs as (
    select distinct
        * exclude (focus, controls, metric),
        substring(metric, len('best_split_tuned: ') + 1) as pair
    from main.change_scores
    where is_current and not is_control and is_tuned and metric != 'best_split_tuned'
),

held_out as (
    select distinct
        (model_ids, testset, lookup) as comparison,
        accuracy as cross_validated_mean
    from main.change_scores
    where is_current and metric = 'best_split_cv'
)

select
    filter,
    pair,
    split as n_called_changed,
    n_words - split as n_called_stable,
    accuracy as tuned_accuracy,
    sum(accuracy) over together as tuned_sum,
    avg(accuracy) over together as tuned_mean,
    cross_validated_mean,
    testset,
    testset in (
        select sets.name from internal.testsets as sets
        where sets.is_synthetic
    ) as is_synthetic,
    seed,
    profile,
    engine,
    settings,
    lookup,
    model_ids
from pairs
left join held_out on held_out.comparison = (pairs.model_ids, pairs.testset, pairs.lookup)
window together as (partition by model_ids, testset, lookup)
order by testset, profile, engine, settings, lookup, filter, seed, model_ids, pair
