-- Pairs of a new source (id >= $1) and an earlier source with the same number of records, where the
-- new source adds a column that identifies a tweet: the author or, if ids were derived, id or date.
with fields as (
    select
        source_id,
        path,
        n_read,
        list_intersect(json_keys(mapping), ['tweet_id', 'user_id', 'created_at']) as names
    from internal.sources
    -- Leave out the sources of general text.
    where source_id not in (select places.source_id from internal.document_places as places)
)

select
    later.source_id,
    later.path,
    later.n_read,
    earlier.source_id as earlier_id,
    list_sort(list_filter(later.names, lambda name: name not in earlier.names)) as added
from fields as later
inner join fields as earlier on later.n_read = earlier.n_read
where
    later.source_id >= $1
    and earlier.source_id < $1
    and list_has_all(later.names, earlier.names)
    and len(added) > 0
    and ('user_id' in added or 'tweet_id' not in earlier.names)
order by later.source_id, earlier_id
