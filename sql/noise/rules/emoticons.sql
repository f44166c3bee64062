-- How many emoticons and emoji of faces, hands and hearts the text has.
-- Suspicious: 1. Noisy: 4.
select
    tweet_key,
    len(regexp_extract_all(
        text,
        '[:;=][-''^]?(?:[)(]|[DPp]\b)|\b[xX]D\b|<3\b|\^_*\^|-_+-'
        || '|[\x{1F600}-\x{1F64F}\x{1F910}-\x{1F92F}\x{1F970}-\x{1F97A}\x{263A}\x{2639}'
        || '\x{1F44A}-\x{1F44F}\x{1F493}-\x{1F49F}\x{2764}\x{2665}]'
    )) as measure,
    main.noise_level('emoticons', measure) as level
from tweets
