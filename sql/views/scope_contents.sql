-- What is current in one study or, with a study_id of 0, in all. Evidence that rests on anything
-- else is stale.
create or replace view internal.scope_contents as
with runs as (
    select
        study_id,
        list(model_id) as model_ids
    from internal.scoped_runs
    group by study_id
),

sets as (
    select
        study_id,
        list(name || ':' || stamp) as testset_stamps
    from internal.scoped_testsets
    group by study_id
)

select
    runs.study_id,
    studies.study,
    runs.model_ids,
    sets.testset_stamps
from runs
inner join sets on runs.study_id = sets.study_id
left join internal.studies as studies on runs.study_id = studies.study_id
