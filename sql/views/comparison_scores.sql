-- One row is a metric's score for a comparison and a focus on a current change set. Comparisons of
-- controls are left out.
create or replace view internal.comparison_scores as
select
    comparisons.*,
    scores.* exclude (model_ids),
    coalesce(scores.accuracy, scores.spearman) as score,
    sets.is_synthetic
from internal.comparisons as comparisons
inner join internal.change_scores as scores on comparisons.model_ids = scores.model_ids
inner join internal.testsets as sets
    on scores.testset = sets.name and scores.testset_stamp = sets.stamp
where not comparisons.is_control
