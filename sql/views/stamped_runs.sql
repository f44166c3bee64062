-- One row is a run, with its recipe, the size of its model, and whether it is current.
--
-- A run is current while its inputs are unchanged and it is not superseded. It is superseded once
-- the same request has been answered under a newer revision of the profile or the engine.
create or replace view internal.stamped_runs as
with checked as (
    select
        runs.*,
        embeddings.embedding_id,
        embeddings.n_tokens,
        embeddings.n_tokens_before_min_count,
        list_has_all(inputs.stamps, runs.input_stamps) as has_same_inputs,
        (filter, group_by, group_name, seed, profile, engine, params) as request,
        -- Revisions only grow, so their sum puts the releases in order.
        runs.profile_revision + runs.engine_revision as revision
    from internal.labelled_runs as runs
    cross join internal.current_stamps as inputs
    left join internal.embeddings as embeddings on runs.content = embeddings.content
),

newest as (
    select
        request,
        max(revision) as revision
    from checked
    where has_same_inputs and (embedding_id is not null or reason is not null)
    group by request
)

select
    checked.* exclude (has_same_inputs, request, revision),
    checked.revision < coalesce(newest.revision, 0) as is_superseded,
    checked.has_same_inputs and not is_superseded as is_current
from checked
left join newest on checked.request = newest.request
