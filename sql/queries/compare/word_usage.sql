-- A group of the tweets in `grouped`, and its use of the word $2 of the profile $1.
with by_author as (
    select
        grouped.group_name,
        grouped.user_id,
        sum(len(list_filter(tokens.word_ids, lambda id: abs(id) = $2))) as n_uses,
        sum(len(tokens.word_ids)) as n_tokens
    from grouped
    inner join internal.tokens as tokens on grouped.tweet_key = tokens.tweet_key
    where tokens.profile_id = $1
    group by all
)

select
    by_author.group_name,
    cast(sum(by_author.n_uses) as bigint) as n_uses,
    1e6 * sum(by_author.n_uses) / nullif(sum(by_author.n_tokens), 0) as per_million,
    case
        when
            count(by_author.user_id) > 0
            then count(by_author.user_id) filter (where by_author.n_uses > 0)
    end
        as n_authors,
    max(by_author.n_uses) filter (where by_author.user_id is not null)

    / nullif(sum(by_author.n_uses) filter (where by_author.user_id is not null), 0)
        as top_author_share
from by_author
group by by_author.group_name
order by by_author.group_name
