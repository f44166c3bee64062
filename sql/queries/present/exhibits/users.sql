-- Tweets per user
--
-- The point at n counts the users who have from n to 2n - 1 tweets. Compare Figure 4 of Milovanović
-- (2023).
select
    region,
    cast(2 ^ floor(log2(n_tweets)) as bigint) as from_tweets,
    cast(sum(n_users) as bigint) as n_users
from tweets_per_user
group by region, from_tweets
order by region, from_tweets
