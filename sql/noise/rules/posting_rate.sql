-- How many tweets the author has in the region for each day on which they have any.
-- Suspicious: 30. Noisy: 100.
--
-- It abstains without an author or a date. In a sample of tweets, rates are lower than in life.
with authors as (
    select
        region,
        user_id,
        count(*) / count(distinct cast(created_at as date)) as tweets_a_day
    from tweets
    where created_at is not null
    group by region, user_id
)

select
    tweets.tweet_key,
    case when tweets.created_at is not null then authors.tweets_a_day end as measure,
    main.noise_level('posting_rate', measure) as level
from tweets
left join authors on tweets.region = authors.region and tweets.user_id = authors.user_id
