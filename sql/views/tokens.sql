-- One row is a word of a tweet under a profile. `position` and `sentence` count from 1.
create or replace view tokens as
with numbered as (
    select
        profile_id,
        tweet_key,
        word_ids,
        unnest(range(1, len(word_ids) + 1)) as position
    from internal.tokens
)

select
    profiles.name as profile,
    numbered.tweet_key,
    numbered.position,
    cast(len(list_filter(numbered.word_ids[1:numbered.position], lambda id: id < 0)) as integer)
        as sentence,
    lexicon.word
from numbered
inner join internal.profiles as profiles on numbered.profile_id = profiles.profile_id
inner join internal.lexicon as lexicon
    on
        numbered.profile_id = lexicon.profile_id
        and abs(numbered.word_ids[numbered.position]) = lexicon.word_id
