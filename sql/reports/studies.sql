-- A study as it was last run with one engine and one set of parameters, and how far it has come.
-- n_controls are trained. Those that are yet to be are in n_waiting.
create or replace view studies as
with controls as (
    select
        study_id,
        count(embedding_id) as n_trained,
        count(*) as n_answered
    from internal.scoped_runs
    where is_control
    group by study_id
)

select
    runs.study,
    runs.engine,
    runs.settings,
    count(distinct runs.position) as n_selections,
    count(distinct runs.seed) as n_seeds,
    count(*) filter (where runs.status = 'trained') as n_trained,
    count(*) filter (where runs.status = 'empty') as n_empty,
    coalesce(min(controls.n_trained), 0) as n_controls,
    count(*) filter (where runs.status = 'waiting')
    + count(*) filter (
        where runs.has_controls
        and runs.selection not in ('all_tweets', 'general', 'all_tweets + general')
    )
    - coalesce(min(controls.n_answered), 0) as n_waiting,
    string_agg(distinct runs.region, ', ' order by runs.region) as regions,
    runs.focus,
    runs.lookup
from internal.study_runs as runs
left join controls on runs.study_id = controls.study_id
group by all
order by runs.study, runs.engine, runs.settings
