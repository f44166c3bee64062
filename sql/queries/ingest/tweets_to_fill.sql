-- The tweets that have a duplicate with different values in a new source (id >= $1). If $1 is 0,
-- also every tweet that was filled in before, because its duplicates may have been dropped.
select
    tweets.tweet_key,
    tweets.region,
    tweets.tweet_id
from internal.tweets as tweets
semi join internal.repeats as repeats
    on
        tweets.region = repeats.region
        and tweets.tweet_id = repeats.tweet_id
        and repeats.source_id >= $1
        and repeats.outcome = 'duplicate'
        and repeats.own is not null
union
select
    tweet_key,
    region,
    tweet_id
from internal.tweets
where
    $1 = 0  -- noqa: ST10
    and tweet_key in (select filled.tweet_key from internal.filled_tweets as filled)
