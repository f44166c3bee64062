-- A tweet among the $2 keys that follow key $1. Gaps between keys are jumped.
select
    tweet_key,
    text
from tweets
where
    tweet_key > $1
    and tweet_key < $2 + (
        select min(later.tweet_key) from tweets as later
        where later.tweet_key > $1
    )
