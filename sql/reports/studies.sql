-- A study as it was last run with one engine and one set of parameters, and how far it has come.
create or replace view studies as
select
    study,
    engine,
    settings,
    count(distinct position) as n_selections,
    count(distinct seed) as n_seeds,
    count(*) filter (where status = 'trained') as n_trained,
    count(*) filter (where status = 'empty') as n_empty,
    count(*) filter (where status = 'waiting') as n_waiting,
    string_agg(distinct region, ', ' order by region) as regions,
    focus,
    lookup
from internal.study_runs
group by all
order by study, engine, settings
