-- How many accounts the author follows for each follower.
-- Suspicious: 5. Noisy: 20.
--
-- It abstains without both numbers.
select
    tweet_key,
    -- Twenty followers more, so that a new account is not taken for a spammer.
    friends / (followers + 20) as measure,
    main.noise_level('follower_ratio', measure) as level
from tweets
