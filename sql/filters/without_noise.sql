-- Tweets that no noise rule calls noisy, and at most one calls suspicious.
-- Reads: noise
with noise as (
    select tweet_key
    from main.judge_noise()
    where level != 'normal'
    group by tweet_key
    having main.is_noise(count_if(level = 'noisy'), count_if(level = 'suspicious'))
)

select tweets.*
from tweets
anti join noise on tweets.tweet_key = noise.tweet_key
