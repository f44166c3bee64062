-- One row is a run in a cohort, which is a set of runs whose scores are judged together.
--
-- Every current run is in the cohort that shares its engine, parameters and grouping, where
-- study_id is null. A study's cohort has all that the study asks for, even if it has no run yet.
-- For a control, `filter` and `selection` are those of the selection whose size it matches.
create or replace view internal.cohort_runs as
with runs as (
    select
        * replace (coalesce(control_of, filter) as filter),
        coalesce(control_of, filter) as selection,
        filter as run_name
    from internal.stamped_runs
    where is_current
),

requests as (
    select
        *,
        unnest(case when has_controls and can_have_control then [false, true] else [false] end)
            as is_control
    from internal.labelled_requests
),

members as (
    select * from runs
    union all by name
    select
        requests.*,
        runs.model_id,
        runs.embedding_id,
        runs.reason,
        runs.selection_sql,
        runs.n_users,
        runs.n_tweets,
        runs.n_documents,
        runs.n_tokens,
        runs.n_tokens_before_min_count
    from requests
    left join runs
        on
            requests.selection = runs.selection
            and requests.is_control = runs.is_control
            and requests.group_by = runs.group_by
            and requests.group_name = runs.group_name
            and requests.recipe_id = runs.recipe_id
            and requests.seed = runs.seed
)

select
    *,
    case
        when embedding_id is not null then 'trained'
        when reason is not null then 'empty'
        else 'waiting'
    end as status,
    -- The run's comparison: the models of the cohort that differ from it only in their group.
    case
        when is_compared and embedding_id is not null
            then list_sort(list(model_id) over comparison)
    end as model_ids
from members
window comparison as (
    partition by
        cohort_id, selection, is_control, recipe_id, seed, is_compared, embedding_id is null
)
