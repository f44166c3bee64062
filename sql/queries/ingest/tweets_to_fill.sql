-- A tweet that has a duplicate with values of its own in a source from id $1 on. With an id of 0,
-- also every tweet that was filled in before, since its duplicates may have been dropped.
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
