-- How many different entries of the list 'advertising' the text has.
-- Suspicious: 2. Noisy: 4.
select
    tweets.tweet_key,
    coalesce(word_counts.n_advertising, 0) as measure,
    main.noise_level('advertising', measure) as level
from tweets
left join word_counts on tweets.tweet_key = word_counts.tweet_key
