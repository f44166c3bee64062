-- A row of `every_copy`, unless its group has the same tweet under a region that sorts earlier.
with later as (
    select grouped.tweet_key
    from every_copy as grouped
    inner join internal.region_overlaps as copies on grouped.tweet_key = copies.tweet_key
    qualify row_number() over (
        partition by copies.first_key, grouped.group_name order by lower(grouped.region)
    ) > 1
)

select every_copy.*
from every_copy
anti join later on every_copy.tweet_key = later.tweet_key
