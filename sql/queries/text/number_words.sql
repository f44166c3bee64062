-- One row per word of `batch_words`, with its existing or new id in the lexicon of profile $1.
with lexicon as not materialized (
    select * from internal.lexicon
    where profile_id = $1
),

matched as (
    select
        batch_words.batch_id,
        batch_words.word,
        lexicon.word_id,
        lexicon.word_id is null as is_new
    from batch_words
    left join lexicon on batch_words.word = lexicon.word
)

select
    matched.word,
    matched.is_new,
    coalesce(
        matched.word_id,
        (select count(*) from lexicon)
        + row_number() over (partition by matched.is_new order by matched.batch_id)
    ) as word_id
from matched
order by matched.batch_id
