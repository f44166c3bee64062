-- How many times the text uses the list 'profanity'.
-- Suspicious: 1. Noisy: 2.
select
    tweets.tweet_key,
    coalesce(word_counts.n_profanity, 0) as measure,
    main.noise_level('profanity', measure) as level
from tweets
left join word_counts on tweets.tweet_key = word_counts.tweet_key
