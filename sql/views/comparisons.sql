-- One row is a comparison: current models that differ only in their group. A study that has fewer
-- groups than the database adds comparisons of its own.
create or replace view internal.comparisons as
with members as (
    select
        model_ids,
        list_sort(list(distinct group_name)) as group_names
    from internal.cohort_runs
    where model_ids is not null
    group by model_ids
)

select
    members.*,
    runs.filter,
    runs.is_control,
    runs.can_have_control,
    runs.profile,
    runs.engine,
    runs.settings,
    runs.seed,
    runs.group_by,
    runs.recipe_id,
    runs.cohort_id
from members
inner join internal.labelled_runs as runs on members.model_ids[1] = runs.model_id
