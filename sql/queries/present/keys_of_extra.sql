-- A key of `extra`. To avoid a scan, the keys come from two tweets of each source: its first tweet,
-- and its first tweet to which a later file added keys.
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
