-- As internal.later_copies, but among the tweets whose keys are in `members`.
select
    copies.tweet_key,
    first_value(copies.tweet_key) over same_tweet as first_key
from internal.region_overlaps as copies
semi join members on copies.tweet_key = members.tweet_key
window same_tweet as (partition by copies.first_key order by lower(copies.region))
qualify row_number() over same_tweet > 1
