-- One row is a row of `tweets` whose id, author and text are also stored under another region.
-- first_key is the tweet_key of the first of those copies.
--
-- Tweets that came with no id, no author and no time of day are left out, because the same few
-- words in two regions may well be two tweets.
create or replace view internal.region_overlaps as
with repeated as (
    select digest
    from internal.tweets
    group by digest
    having count(*) > 1
)

select
    tweets.tweet_key,
    tweets.region,
    tweets.source_id,
    first_value(tweets.tweet_key) over (same_tweet order by lower(tweets.region)) as first_key
from internal.tweets as tweets
semi join repeated on tweets.digest = repeated.digest
where
    not regexp_full_match(tweets.tweet_id, '[0-9a-f]{24}-[0-9]+')
    or tweets.user_id is not null
    or tweets.created_at != date_trunc('day', tweets.created_at)
window same_tweet as (partition by tweets.digest, tweets.tweet_id)
qualify count(*) over same_tweet > 1
