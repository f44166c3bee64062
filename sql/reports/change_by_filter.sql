-- One row is a filter, a focus and a change set, with each metric's mean score over seeds.
-- Tables 17, 19 and 31 of Milovanović (2023). `change_evidence` has the intervals.
--
-- - `measure`: whether the scores are accuracies or, for a graded set, Spearman correlations.
-- - `controls`: the other groups, with which the focus is compared.
create or replace view change_by_filter as
select
    filter,
    focus,
    avg(score) filter (where metric = 'avg') as avg,
    avg(score) filter (where metric = 'diff') as diff,
    avg(score) filter (where metric = 'ratio') as ratio,
    avg(score) filter (where metric = 'pair_mean') as pair_mean,
    avg(score * len(model_ids) * (len(model_ids) - 1) / 2) filter (where metric = 'pair_mean')
        as pair_sum,
    avg(score) filter (where metric = 'best_split_tuned') as best_split_tuned,
    avg(score) filter (where metric = 'best_split_cv') as best_split_cv,
    avg(score) filter (where metric = 'neighbours') as neighbours,
    avg(score) filter (where metric = 'frequency') as frequency,
    avg(score) filter (where metric = 'rarity') as rarity,
    min(n_words) as n_words,
    max(n_missing) as n_missing,
    count(distinct seed) as n_seeds,
    case when count(accuracy) > 0 then 'accuracy' when count(spearman) > 0 then 'spearman' end
        as measure,
    any_value(controls) as controls,
    testset,
    is_synthetic,
    profile,
    engine,
    any_value(settings) as settings,
    lookup,
    group_by,
    group_names,
    recipe_id,
    cohort_id,
    can_have_control
from internal.comparison_scores
group by all
order by group_by, testset, profile, engine, settings, lookup, filter, focus, controls
