-- A word under the profile $1, and its uses in one group of the tweets in `grouped`.
with uses as (
    select
        grouped.group_name,
        abs(unnest(tokens.word_ids)) as word_id
    from grouped
    inner join internal.tokens as tokens on grouped.tweet_key = tokens.tweet_key
    where tokens.profile_id = $1
),

counts as (
    select
        group_name,
        word_id,
        count(*) as n_uses
    from uses
    group by all
)

select
    counts.*,
    lexicon.word
from counts
inner join internal.lexicon as lexicon on counts.word_id = lexicon.word_id
where lexicon.profile_id = $1
