-- A source from id $1 on, with an earlier load of its file, where none was read in the same way.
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
    where
        later.source_id >= $1 and earlier.source_id < $1
        -- A frame has a description in the place of a path.
        and not starts_with(later.path, '<')
        and not starts_with(earlier.format, 'general text')
)

select *
from pairs
where
    source_id not in (
        select alike.source_id from pairs as alike
        where
            alike.is_same_region
            and alike.mapping = alike.earlier_mapping
            and alike.options = alike.earlier_options
    )
order by source_id, earlier_id
