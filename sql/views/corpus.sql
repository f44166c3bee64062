-- A stamp that changes whenever the tweets do.
--
-- Keys only grow and are never used again, so the count and the highest key identify the set of
-- tweets. A stored tweet changes only when a duplicate fills in a value that it lacked.
create or replace view internal.corpus as
select
    concat_ws(
        ':',
        count(*),
        coalesce(max(tweet_key), 0),
        (select canen_db.filled_values_stamp from internal.canen_db as canen_db)
    ) as stamp
from internal.tweets
