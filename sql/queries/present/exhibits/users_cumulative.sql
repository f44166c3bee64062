-- Whose tweets they are
--
-- Users are taken from the least active. The lower a curve hangs, the more a few users write.
-- Compare Figure 5 of Milovanović (2023).
select
    region,
    max(n_tweets) as up_to_tweets,
    max(cumulative_users) as share_of_users,
    max(cumulative_tweets) as share_of_tweets
from tweets_per_user
group by region, ceil(40 * cumulative_users)
order by region, up_to_tweets
