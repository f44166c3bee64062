-- The number of records of source $1 that are not duplicates, although source $2 has the same text
-- in the same region.
select count(*)
from internal.records as later
semi join internal.tweets as earlier
    on earlier.source_id = $2 and later.region = earlier.region and later.own['text'] = earlier.text
where later.source_id = $1 and later.outcome != 'duplicate'
