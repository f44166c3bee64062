-- One row is a row of `tweets` that repeats a tweet of another region. Pooling leaves it out.
create or replace view internal.later_copies as
select
    tweet_key,
    first_key
from internal.region_overlaps
where tweet_key != first_key
