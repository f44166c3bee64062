-- Selections with no model
select
    filter,
    string_agg(distinct region, ', ' order by region) as regions,
    reason,
    profile,
    engine,
    settings
from empty_selections
where is_current
group by filter, reason, profile, engine, settings
order by engine, settings, profile, filter, reason
