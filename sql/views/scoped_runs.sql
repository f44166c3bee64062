-- A current run that has its answer: once with a study_id of 0, and once for each study that asks
-- for it or for the filter that it is a control of. `filter` is that filter. Within a study,
-- `filter` and `settings` are as the study has them, so that all its selections are compared.
create or replace view internal.scoped_runs as
with answered as (
    select
        * replace (coalesce(control_of, filter) as filter),
        control_of is not null as is_control
    from internal.stamped_runs
    where is_current and (embedding_id is not null or reason is not null)
)

select
    0 as study_id,
    *
from answered
union all
select
    studies.study_id,
    answered.* replace (requests.filter as filter, studies.settings as settings)
from internal.studies as studies
inner join internal.study_requests as requests on studies.study_id = requests.study_id
inner join answered
    on
        requests.selection = answered.filter
        and studies.group_by = answered.group_by
        and requests.group_name = answered.group_name
        and requests.seed = answered.seed
        and requests.recipe_id = answered.recipe_id
where studies.has_controls or not answered.is_control
