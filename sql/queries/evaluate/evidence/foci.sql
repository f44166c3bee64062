-- A current group of models and a change set, with each focus for which it was scored.
select
    model_ids,
    lookup,
    testset,
    list(distinct focus) as foci
from change_scores
where is_current and metric != 'discovery'
group by all
