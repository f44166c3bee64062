-- The current models that differ only in their region, and so are compared with each other: all
-- that there are, and those of a study, which may have fewer regions.
-- The pooled tweets and those with no region are not a place, and are no control.
create or replace view internal.scoped_groups as
select
    study_id,
    filter,
    is_control,
    profile,
    engine,
    seed,
    settings,
    group_by,
    list_sort(list(model_id)) as model_ids
from internal.scoped_runs
where embedding_id is not null and is_compared
group by all
