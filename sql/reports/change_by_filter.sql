-- A filter's semantic-change scores for one focus region and test set: the mean over its seeds.
-- Tables 17, 19 and 31 of Milovanović (2023).
--
-- `measure` says whether the scores are accuracies or, for a graded test set, Spearman
-- correlations. Each pair of regions has its own score in change_scores. The
-- intervals are in change_evidence.
create or replace view change_by_filter as
with scores as (
    select
        *,
        coalesce(accuracy, spearman) as score,
        len(model_ids) * (len(model_ids) - 1) / 2 as n_pairs
    from main.change_scores
    where is_current and not is_control and metric != 'discovery'
)

select
    scores.filter,
    scores.focus,
    avg(scores.score) filter (where scores.metric = 'avg') as avg,
    avg(scores.score) filter (where scores.metric = 'diff') as diff,
    avg(scores.score) filter (where scores.metric = 'ratio') as ratio,
    avg(scores.score) filter (where scores.metric = 'pair_mean') as pair_mean,
    avg(scores.score * scores.n_pairs) filter (where scores.metric = 'pair_mean') as pair_sum,
    avg(scores.score) filter (where scores.metric = 'best_split_tuned') as best_split_tuned,
    avg(scores.score) filter (where scores.metric = 'best_split_cv') as best_split_cv,
    avg(scores.score) filter (where scores.metric = 'neighbours') as neighbours,
    avg(scores.score) filter (where scores.metric = 'frequency') as frequency,
    avg(scores.score) filter (where scores.metric = 'rarity') as rarity,
    min(scores.n_words) as n_words,
    max(scores.n_missing) as n_missing,
    count(distinct scores.seed) as n_seeds,
    case
        when count(scores.accuracy) > 0 then 'accuracy'
        when count(scores.spearman) > 0 then 'spearman'
    end as measure,
    scores.controls,
    scores.testset,
    testsets.is_synthetic,
    scores.profile,
    scores.engine,
    scores.settings,
    scores.lookup
from scores
inner join internal.testsets as testsets on scores.testset = testsets.name
group by all
order by
    scores.testset, scores.profile, scores.engine, scores.settings, scores.lookup,
    scores.filter, scores.focus, scores.controls
