-- The earliest of the tweets that have one text, but for case, links, mentions and punctuation.
with firsts as (
    select tweet_key
    from tweets
    -- Sorting a digest takes less room than sorting the text.
    qualify row_number() over (
        partition by
            md5(regexp_replace(
                lower(text), '^\s*rt:?\s*@\w+|https?://\S+|@\w+|[\pP\pZ\s]+', '', 'g'
            ))
        order by created_at asc nulls last, tweet_id asc, region asc
    ) = 1
)

select tweets.*
from tweets
semi join firsts on tweets.tweet_key = firsts.tweet_key
