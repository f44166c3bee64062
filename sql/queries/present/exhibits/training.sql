-- How the models were trained
--
-- Only a model with one thread can be reproduced exactly.
select
    profile,
    engine,
    settings,
    translate(params, '{}"', '') as parameters,
    list_sort(list(distinct seed)) as seeds,
    count(*) filter (where not is_control) as n_models,
    count(*) filter (where is_control) as n_controls,
    max(threads) as most_threads,
    translate(versions, '{}"', '') as libraries
from models
where is_current
group by profile, engine, settings, parameters, libraries
order by engine, settings, profile, parameters, libraries
