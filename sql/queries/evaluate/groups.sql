-- A group of current models that differ only in their region, with each one's region and id.
select
    models.filter,
    models.is_control,
    models.profile,
    models.engine,
    cast(min(models.params ->> 'vector_size') as integer) as n_dimensions,
    list_sort(list((models.group_name, models.model_id))) as models
from internal.model_groups as model_groups
inner join main.models as models on list_contains(model_groups.model_ids, models.model_id)
group by models.filter, models.is_control, models.profile, models.engine, model_groups.model_ids
order by model_groups.model_ids
