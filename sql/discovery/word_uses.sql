-- A tweet in `grouped` that has the word $2 of the profile $1. A group gives at most 20,000, drawn
-- at random and evenly over its authors. A tweet with no author is its own.
with uses as (
    select
        grouped.group_name,
        grouped.user_id,
        grouped.tweet_id,
        grouped.created_at,
        grouped.text,
        coalesce(grouped.user_id, grouped.tweet_id) as author,
        tokens.word_ids,
        md5(grouped.region || ':' || grouped.tweet_id) as digest
    from grouped
    inner join internal.tokens as tokens on grouped.tweet_key = tokens.tweet_key
    where tokens.profile_id = $1 and list_has_any(tokens.word_ids, [$2, -$2])
),

numbered as (
    select
        *,
        row_number() over (partition by group_name, author order by digest) as nth
    from uses
)

select * exclude (nth)
from numbered
qualify row_number() over (partition by group_name order by nth, digest) <= 20000
order by group_name, digest
