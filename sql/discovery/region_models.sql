-- A region and its current model of the filter $1 under the profile $2, all trained in one way: the
-- one that covers most regions, and then the latest. Only the regions $3, if any are named.
with candidates as (
    select
        *,
        (count(*) over alike, max(model_id) over alike) as merit
    from models
    where
        is_current and filter = $1 and profile = $2 and engine != 'imported'
        and (len($3) = 0 or list_contains($3, region))
    window alike as (partition by engine, settings, seed)
)

select
    region,
    model_id,
    settings
from candidates
qualify merit = max(merit) over ()
order by n_tokens desc, region asc
