-- A tweet of `members`, with its author as a number from 1, or 0 if it has none.
with authors as (
    select
        user_id,
        row_number() over () as author
    from members
    where user_id is not null
    group by user_id
)

select
    members.tweet_key,
    members.digest,
    cast(coalesce(authors.author, 0) as integer) as author
from members
left join authors on members.user_id = authors.user_id
