-- A run with its recipe and its embedding, and whether it is current.
--
-- A run is current while its inputs are unchanged, until it is superseded: until the same request
-- has been answered under a newer revision of the profile or the engine.
create or replace view internal.stamped_runs as
with checked as (
    select
        runs.*,
        recipes.* exclude (recipe_id),
        embeddings.embedding_id,
        case when runs.group_by = 'region' then runs.group_name end as region,
        -- The pooled tweets and those with no region are not compared with other groups.
        runs.group_by != 'region' or runs.group_name not in ('all', 'unknown') as is_compared,
        list_has_all(inputs.stamps, runs.input_stamps) as has_same_inputs
    from internal.runs as runs
    inner join internal.labelled_recipes as recipes on runs.recipe_id = recipes.recipe_id
    cross join internal.current_stamps as inputs
    left join internal.embeddings as embeddings on runs.content = embeddings.content
),

compared as (
    select
        *,
        -- Revisions only grow, so their sum puts the releases in order.
        profile_revision + engine_revision < max(
            case
                when has_same_inputs and (embedding_id is not null or reason is not null)
                    then profile_revision + engine_revision
                else 0
            end
        ) over (partition by filter, group_by, group_name, seed, profile, engine, params)
            as is_superseded
    from checked
)

select
    * exclude (has_same_inputs),
    has_same_inputs and not is_superseded as is_current
from compared
