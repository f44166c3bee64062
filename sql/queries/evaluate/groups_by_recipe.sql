-- A filter, grouping, recipe and seed, with the compared groups that have such a current model.
-- Only the grouping $1, unless that is null.
select
    filter,
    group_by,
    any_value(profile) as profile,
    any_value(engine) as engine,
    any_value(settings) as settings,
    seed,
    list_sort(list(group_name)) as groups
from internal.stamped_runs
where
    is_current and is_compared and embedding_id is not null and not is_control
    and group_by = coalesce($1, group_by)
group by filter, group_by, recipe_id, seed
order by all
