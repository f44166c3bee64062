-- One row is a request for which there can be no model, with the reason.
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
    is_current,
    group_by,
    group_name,
    recipe_id
from internal.stamped_runs
where reason is not null and not is_control
order by model_id
