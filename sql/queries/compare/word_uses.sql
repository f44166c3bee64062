-- One of the words $2 of the profile $1, and a tweet in `grouped` that has it. Each group gives
-- at most 20,000 tweets for each word, drawn at random and evenly over its authors. A tweet with
-- no author counts as its own author.
with every_word as (
    select
        tweet_key,
        abs(unnest(word_ids)) as word_id
    from internal.tokens
    where profile_id = $1
),

found as (
    select distinct * from every_word
    where word_id in (select unnest($2))
),

uses as (
    select
        found.*,
        grouped.group_name,
        coalesce(grouped.user_id, grouped.tweet_id) as author,
        md5(grouped.region || ':' || grouped.tweet_id) as digest
    from grouped
    inner join found on grouped.tweet_key = found.tweet_key
),

numbered as (
    select
        *,
        row_number() over (partition by word_id, group_name, author order by digest) as nth
    from uses
),

drawn as (
    select * exclude (nth)
    from numbered
    qualify row_number() over (partition by word_id, group_name order by nth, digest) <= 20000
)

select
    drawn.*,
    tokens.word_ids
from drawn
inner join internal.tokens as tokens on drawn.tweet_key = tokens.tweet_key
where tokens.profile_id = $1
order by drawn.word_id, drawn.group_name, drawn.digest
