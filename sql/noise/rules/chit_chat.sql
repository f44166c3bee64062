-- The share of the text's words that the topic model puts in chat topics.
-- Suspicious: 0.35. Noisy: 0.5.
--
-- It abstains if there is no model, or if the model knows no word of the text.
select
    tweets.tweet_key,
    -- One word more, of another topic, keeps a single word from deciding.
    cast(word_counts.n_in_chat_topics as double) / (word_counts.n_in_topics + 1) as measure,
    main.noise_level('chit_chat', measure) as level
from tweets
left join word_counts on tweets.tweet_key = word_counts.tweet_key
