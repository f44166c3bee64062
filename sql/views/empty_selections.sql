-- A request that could have no model, with the reason.
create or replace view empty_selections as
select
    filter,
    region,
    profile,
    engine,
    seed,
    settings,
    n_tweets,
    reason,
    is_current
from internal.stamped_runs
where reason is not null and control_of is null
order by model_id
