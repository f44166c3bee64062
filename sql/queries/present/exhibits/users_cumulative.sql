-- Share of the tweets by share of the users
--
-- Users are ordered from the least active to the most active. The lower a curve, the more of the
-- tweets come from a few users. Compare Figure 5 of Milovanović (2023).
select
    region,
    max(n_tweets) as up_to_tweets,
    max(cumulative_users) as share_of_users,
    max(cumulative_tweets) as share_of_tweets
from tweets_per_user
group by region, ceil(40 * cumulative_users)
order by region, up_to_tweets
