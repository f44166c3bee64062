-- A filter and one way of training it, with the named regions that have such a current model.
select
    filter,
    profile,
    engine,
    settings,
    seed,
    list_sort(list(region)) as regions
from models
where is_current and not is_control and region not in ('all', 'unknown')
group by all
order by all
