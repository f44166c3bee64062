-- Store a digest of the values that were filled in, which is part of the stamp of the tweets.
update internal.canen_db
set filled_values_stamp = (
    select bit_xor(md5_number(to_json((tweet_key, created_at, lang, followers, friends, extra))))
    from internal.tweets
    where tweet_key in (select filled.tweet_key from internal.filled_tweets as filled)
)
