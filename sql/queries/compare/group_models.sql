-- A group of the grouping $1 and its current model of the filter $2, under revision $4 of the
-- profile $3. All the models share the recipe and seed that cover the most groups, or of those the
-- latest. If $5 names any groups, only those count.
with candidates as (
    select
        *,
        (count(*) over alike, max(model_id) over alike) as preference
    from internal.stamped_runs
    where
        is_current and embedding_id is not null and engine != 'imported'
        and group_by = $1 and filter = $2 and profile = $3 and profile_revision = $4
        and (len($5) = 0 or list_contains($5, group_name))
    window alike as (partition by recipe_id, seed)
)

select
    group_name,
    model_id,
    settings
from candidates
qualify preference = max(preference) over ()
order by n_tokens desc, group_name asc
