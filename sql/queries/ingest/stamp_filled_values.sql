-- Store a digest of the filled-in tweets. It is part of the tweets' stamp, so models become stale.
with each_tweet as (
    select to_json((tweet_key, created_at, lang, kind, followers, friends, extra)) as row_json
    from internal.tweets
    where tweet_key in (select filled.tweet_key from internal.filled_tweets as filled)
)

update internal.canen_db
set filled_values_stamp = (select bit_xor(md5_number(each_tweet.row_json)) from each_tweet)
