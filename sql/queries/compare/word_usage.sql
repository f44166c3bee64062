-- A group of the tweets in `grouped`, and its use of the word $2 of the profile $1.
with by_author as (
    select
        grouped.group_name,
        grouped.user_id,
        sum(len(list_filter(tokens.word_ids, lambda id: abs(id) = $2))) as uses,
        sum(len(tokens.word_ids)) as n_tokens
    from grouped
    inner join internal.tokens as tokens on grouped.tweet_key = tokens.tweet_key
    where tokens.profile_id = $1
    group by all
)

select
    group_name,
    cast(sum(uses) as bigint) as n_uses,
    1e6 * sum(uses) / nullif(sum(n_tokens), 0) as per_million,
    case when count(user_id) > 0 then count(user_id) filter (where uses > 0) end as n_authors,
    max(uses) filter (where user_id is not null)
    / nullif(sum(uses) filter (where user_id is not null), 0) as top_author_share
from by_author
group by group_name
order by group_name
