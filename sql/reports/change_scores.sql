-- A metric on a change test set: of a group of models, or of a discovery.
create or replace view change_scores as
with scores as (
    select
        runs.filter,
        scores.focus,
        runs.profile,
        runs.engine,
        runs.seed,
        runs.settings,
        scores.* exclude (focus, model_ids, revision),
        scores.model_ids,
        runs.control_of is not null as is_control,
        model_groups.filter is not null as is_fresh
    from internal.change_scores as scores
    inner join internal.stamped_runs as runs on scores.model_ids[1] = runs.model_id
    left join internal.model_groups as model_groups on scores.model_ids = model_groups.model_ids
    union all by name
    select
        runs.filter,
        runs.focus,
        runs.profile,
        runs.engine,
        runs.seed,
        runs.settings,
        runs.controls,
        runs.group_by,
        'discovery' as metric,
        scores.*,
        false as is_tuned,
        false as is_control,
        runs.is_current as is_fresh
    from internal.discovery_scores as scores
    inner join internal.stamped_discoveries as runs on scores.discovery_id = runs.discovery_id
)

select
    scores.* exclude (testset_stamp, is_fresh),
    scores.is_fresh and testsets.name is not null as is_current
from scores
left join internal.testsets as testsets
    on scores.testset = testsets.name and scores.testset_stamp = testsets.stamp
