-- A comparison, focus, current test set and lookup whose scores are from a revision before $1.
with older as (
    select distinct
        scores.model_ids,
        scores.focus,
        scores.testset,
        scores.lookup
    from internal.change_scores as scores
    inner join internal.testsets as sets
        on scores.testset = sets.name and scores.testset_stamp = sets.stamp
    where scores.revision < $1
)

select
    older.focus,
    older.testset,
    older.lookup,
    list_sort(list((runs.group_name, runs.model_id))) as models
from older
inner join internal.runs as runs on list_contains(older.model_ids, runs.model_id)
group by older.model_ids, older.focus, older.testset, older.lookup
order by older.model_ids, older.focus, older.testset, older.lookup
