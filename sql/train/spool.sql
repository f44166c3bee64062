-- A tweet of region $2 with its tokens under profile $1. A null region is every region.
select
    tweets.tweet_key,
    tweets.digest,
    tokens.word_ids
from internal.tweets as tweets
inner join internal.tokens as tokens on tweets.tweet_key = tokens.tweet_key
where tokens.profile_id = $1 and tweets.region = coalesce($2, tweets.region)
