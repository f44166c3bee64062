-- One row is a stored tweet with the values from its own file, before a duplicate filled in more.
create or replace view internal.own_values as
select tweets.*
from internal.tweets as tweets
anti join internal.filled_tweets as filled on tweets.tweet_key = filled.tweet_key
union all by name
select
    tweets.* exclude (tweet_key, created_at, lang, kind, followers, friends, extra),
    filled.*
from internal.tweets as tweets
inner join internal.filled_tweets as filled on tweets.tweet_key = filled.tweet_key
