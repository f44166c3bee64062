-- How many tweets of source $1 have the text of one of source $2.
select count(*)
from internal.tweets
where
    source_id = $1
    and text in (
        select earlier.text from internal.tweets as earlier
        where earlier.source_id = $2
    )
