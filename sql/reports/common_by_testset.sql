-- A row of internal.common_scores whose model, and all of whose tier's test sets, are current.
create or replace view internal.common_by_testset as
with intact as (
    select
        sets.study_id,
        used.items_id
    from internal.compared_items as used
    inner join internal.scoped_testsets as sets
        on used.testset = sets.name and used.testset_stamp = sets.stamp
    group by sets.study_id, used.items_id
    having
        count(*) = (
            select count(*) from internal.compared_items as every_set
            where every_set.items_id = used.items_id
        )
)

select
    scores.*,
    sets.is_synthetic
from internal.common_scores as scores
inner join intact on scores.study_id = intact.study_id and scores.items_id = intact.items_id
inner join internal.scoped_testsets as sets
    on scores.study_id = sets.study_id and scores.testset = sets.name
inner join internal.scoped_runs as runs
    on scores.study_id = runs.study_id and scores.model_id = runs.model_id
