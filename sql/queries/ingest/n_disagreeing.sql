-- The number of duplicates in the new sources (id >= $1) that contradict the stored tweet.
select count(*)
from internal.repeats as repeats
inner join internal.tweets as tweets
    on repeats.region = tweets.region and repeats.tweet_id = tweets.tweet_id
where
    repeats.source_id >= $1
    and repeats.outcome = 'duplicate'
    and repeats.own is not null
    and (
        repeats.own['created_at'] != tweets.created_at
        or repeats.own['lang'] != tweets.lang
        or repeats.own['kind'] not in (tweets.kind, 'tweet')
        or repeats.own['followers'] != tweets.followers
        or repeats.own['friends'] != tweets.friends
        or not json_contains(tweets.extra, json_merge_patch('{}', repeats.own['extra']))
    )
