-- A group of the grouping $1 and its current model of the filter $2, under revision $4 of the
-- profile $3. All the models share the recipe and seed that cover the most groups, or of those the
-- latest. If $5 names any groups, only those count.
with candidates as (
    select
        runs.*,
        embeddings.n_tokens,
        (count(*) over alike, max(runs.model_id) over alike) as preference
    from internal.stamped_runs as runs
    inner join internal.embeddings as embeddings on runs.embedding_id = embeddings.embedding_id
    where
        runs.is_current and runs.group_by = $1 and runs.filter = $2 and runs.engine != 'imported'
        and runs.profile = $3 and runs.profile_revision = $4
        and (len($5) = 0 or list_contains($5, runs.group_name))
    window alike as (partition by runs.recipe_id, runs.seed)
)

select
    group_name,
    model_id,
    settings
from candidates
qualify preference = max(preference) over ()
order by n_tokens desc, group_name asc
