-- A comparison, focus, current test set and lookup whose scores are from a revision before $1.
select
    scores.focus,
    scores.testset,
    scores.lookup,
    list_sort(list(distinct row(runs.group_name, runs.model_id))) as models
from internal.change_scores as scores
inner join internal.testsets as sets
    on scores.testset = sets.name and scores.testset_stamp = sets.stamp
inner join internal.runs as runs on list_contains(scores.model_ids, runs.model_id)
where scores.revision < $1
group by scores.model_ids, scores.focus, scores.testset, scores.lookup
order by scores.model_ids, scores.focus, scores.testset, scores.lookup
