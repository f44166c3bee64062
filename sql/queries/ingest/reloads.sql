-- Pairs of a new source (id >= $1) and an earlier load of the same file. A new source is left out
-- if any earlier load of its file had the same region, columns and options.
with pairs as (
    select
        later.source_id,
        later.path,
        later.n_stored,
        later.mapping,
        later.options,
        earlier.source_id as earlier_id,
        earlier.mapping as earlier_mapping,
        earlier.options as earlier_options,
        lower(coalesce(earlier.region, '')) = lower(coalesce(later.region, '')) as is_same_region
    from internal.sources as later
    inner join internal.sources as earlier
        on
            later.path = earlier.path
            and later.n_read = earlier.n_read
            and (later.options ->> 'sheet') is not distinct from (earlier.options ->> 'sheet')
    -- Leave out the loads of the file as general text.
    anti join internal.document_places as places on earlier.source_id = places.source_id
    where
        later.source_id >= $1 and earlier.source_id < $1
        -- A data frame has no path, only a description such as <polars DataFrame>.
        and not starts_with(later.path, '<')
)

select *
from pairs
qualify
    not bool_or(is_same_region and mapping = earlier_mapping and options = earlier_options)
        over (partition by source_id)
order by source_id, earlier_id
