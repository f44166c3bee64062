-- The number of tweets stored from source $1 whose text was also stored from source $2.
select count(*)
from internal.tweets as later
semi join internal.tweets as earlier on earlier.source_id = $2 and later.text = earlier.text
where later.source_id = $1
