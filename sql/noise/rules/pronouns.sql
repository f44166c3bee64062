-- How many times the text uses the list 'pronouns', of the first and second person.
-- Suspicious: 3. Noisy: never.
select
    tweets.tweet_key,
    coalesce(word_counts.n_pronouns, 0) as measure,
    main.noise_level('pronouns', measure) as level
from tweets
left join word_counts on tweets.tweet_key = word_counts.tweet_key
