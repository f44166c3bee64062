-- A tweet, and what the word lists and the chit-chat model find in it. The rules share this.
with entries as (
    select distinct
        lower(list) as list,
        ' ' || trim(main.noise_line(entry)) || ' ' as entry
    from main.noise_words
    -- Without its stars, a censored spelling would be a common word.
    where not contains(entry, '*')
),

vocabulary as (
    select
        split_part(entry, ' ', 2) as word,
        list,
        entry,
        null as chat_share
    from entries
    where entry != '  '
    union all by name
    select * from internal.chat_words
),

spaced as (
    select
        tweet_key,
        main.noise_line(text) as line
    from tweets
),

words as (
    select
        tweet_key,
        line,
        unnest(string_split(line, ' ')) as word
    from spaced
)

select
    words.tweet_key,
    count(distinct vocabulary.entry) filter (where vocabulary.list = 'advertising')
        as n_advertising,
    count(*) filter (where vocabulary.list = 'profanity') as n_profanity,
    count(*) filter (where vocabulary.list = 'pronouns') as n_pronouns,
    count(vocabulary.chat_share) as n_in_topics,
    -- Added as decimals, so that the order of adding cannot tip a tweet over a threshold.
    sum(cast(vocabulary.chat_share as decimal(7, 6))) as n_in_chat_topics
from words
inner join vocabulary on words.word = vocabulary.word
where vocabulary.entry is null or contains(words.line, vocabulary.entry)
group by words.tweet_key
