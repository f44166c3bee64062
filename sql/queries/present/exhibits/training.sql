-- How the models were trained
--
-- A model can be reproduced exactly only if it was trained with one thread.
select
    profile,
    engine,
    any_value(settings) as settings,
    translate(params, '{}"', '') as parameters,
    list_sort(list(distinct seed)) as seeds,
    count(*) filter (where not is_control) as n_models,
    count(*) filter (where is_control) as n_controls,
    max(threads) as most_threads,
    translate(versions, '{}"', '') as libraries,
    group_by,
    recipe_id
from models
where is_current
group by all
order by engine, settings, profile, parameters, libraries, group_by
