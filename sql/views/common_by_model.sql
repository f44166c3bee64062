-- One row is a model's mean score over test sets on the common pairs of one tier. The row is
-- current if internal.cohort_scores has its scores_stamp.
create or replace view internal.common_by_model as
select
    scores.scores_stamp,
    scores.panel,
    scores.tier,
    scores.model_id,
    scores.items_id,
    sets.is_synthetic,
    avg(scores.spearman order by scores.testset) as spearman,
    avg(scores.pearson order by scores.testset) as pearson,
    cast(sum(scores.n_pairs) as integer) as n_pairs,
    string_agg(scores.testset, ', ' order by scores.testset) as testsets
from internal.common_scores as scores
inner join internal.testsets as sets on scores.testset = sets.name
group by all
