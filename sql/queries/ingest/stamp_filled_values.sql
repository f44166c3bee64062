-- Store a digest of the values that were filled in, which is part of the stamp of the tweets.
with each_tweet as (
    select to_json((tweet_key, created_at, lang, kind, followers, friends, extra)) as content
    from internal.tweets
    where tweet_key in (select filled.tweet_key from internal.filled_tweets as filled)
)

update internal.canen_db
set filled_values_stamp = (select bit_xor(md5_number(each_tweet.content)) from each_tweet)
