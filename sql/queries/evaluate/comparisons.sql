-- Two or more current models that differ only in their group, with each model's group and id.
select
    runs.filter,
    runs.control_of is not null as is_control,
    runs.profile,
    list_sort(list((runs.group_name, runs.model_id))) as models
from internal.model_groups as comparisons
inner join internal.stamped_runs as runs on list_contains(comparisons.model_ids, runs.model_id)
where len(comparisons.model_ids) > 1
group by runs.filter, runs.control_of, runs.profile, comparisons.model_ids
order by comparisons.model_ids
