-- Selections with no model
select
    filter,
    string_agg(distinct group_name, ', ' order by group_name) as regions,
    reason,
    profile,
    engine,
    any_value(settings) as settings,
    group_by,
    recipe_id
from empty_selections
where is_current
group by all
order by engine, settings, profile, group_by, filter, reason
