-- How many telephone numbers, and short codes to send a text to, the text has.
-- Suspicious: 1. Noisy: never.
select
    tweet_key,
    len(regexp_extract_all(
        regexp_replace(text, 'https?://\S+|[@#]\w+', '', 'g'),
        '(?i)\d{3,5}[-. )]{0,2}\d{3}[-. ]?\d{4}|\b(?:to|on|call|text|txt):? ?\d{5,6}\b'
    )) as measure,
    main.noise_level('phone_numbers', measure) as level
from tweets
