-- A tweet of region $1, with its author as a number from 1, or 0 for none. Null is every region.
with own as not materialized (
    select
        tweet_key,
        digest,
        user_id
    from internal.tweets
    where $1 is null or region = $1
),

authors as (
    select
        user_id,
        row_number() over () as author
    from own
    where user_id is not null
    group by user_id
)

select
    own.tweet_key,
    own.digest,
    cast(coalesce(authors.author, 0) as integer) as author
from own
left join authors on own.user_id = authors.user_id
