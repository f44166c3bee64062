-- A key of `extra`. One tweet of each source stands for the rest, and one whose keys were added to.
with examples as (
    select min(tweet_key) as tweet_key
    from internal.tweets
    group by source_id
    union
    select min(filled.tweet_key) as tweet_key
    from internal.filled_tweets as filled
    inner join internal.tweets as tweets on filled.tweet_key = tweets.tweet_key
    group by tweets.source_id
)

select distinct unnest(json_keys(extra)) as name
from internal.tweets
where tweet_key in (select examples.tweet_key from examples)
