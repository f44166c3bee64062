-- How many records of source $1 are not duplicates, yet repeat a text of source $2 in its region.
select count(*)
from internal.records as later
semi join internal.tweets as earlier
    on earlier.source_id = $2 and later.region = earlier.region and later.own['text'] = earlier.text
where later.source_id = $1 and later.outcome != 'duplicate'
