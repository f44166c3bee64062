-- One row is a study as it was last run with one engine, set of parameters and grouping.
--
-- - `n_trained`, `n_empty`: its models, and its requests that can have none, apart from controls.
-- - `n_controls`: its trained controls.
-- - `n_waiting`: the models and controls that have yet to be trained.
create or replace view studies as
select
    study,
    engine,
    any_value(settings) as settings,
    count(distinct position) as n_selections,
    count(distinct seed) as n_seeds,
    count(*) filter (where status = 'trained' and not is_control) as n_trained,
    count(*) filter (where status = 'empty' and not is_control) as n_empty,
    count(*) filter (where status = 'trained' and is_control) as n_controls,
    count(*) filter (where status = 'waiting') as n_waiting,
    string_agg(distinct group_name, ', ' order by group_name) as regions,
    focus,
    lookup,
    group_by,
    cohort_id,
    study_id
from internal.cohort_runs
where study_id is not null
group by all
order by study, group_by, engine, settings
