-- A region and its current model of the filter $1 under revision $4 of the profile $2, all trained
-- in one way: the one that covers most regions, and then the latest. Only the regions $3, if any
-- are named.
with candidates as (
    select
        runs.*,
        embeddings.n_tokens,
        (count(*) over alike, max(runs.model_id) over alike) as merit
    from internal.stamped_runs as runs
    inner join internal.embeddings as embeddings on runs.embedding_id = embeddings.embedding_id
    where
        runs.is_current and runs.filter = $1 and runs.engine != 'imported'
        and runs.profile = $2 and runs.profile_revision = $4
        and (len($3) = 0 or list_contains($3, runs.region))
    window alike as (partition by runs.recipe_id, runs.seed)
)

select
    region,
    model_id,
    settings
from candidates
qualify merit = max(merit) over ()
order by n_tokens desc, region asc
