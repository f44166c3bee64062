-- A digest of each thing besides the tweets that a selection can depend on.
create or replace view internal.input_stamps as
with noise as (
    select concat_ws(' ', rule, coalesce(suspicious, 'nan'), coalesce(noisy, 'nan')) as setting
    from main.noise_thresholds
    union
    select list || ' ' || entry as setting from main.noise_words
    union
    select stamp as setting from internal.noise_rules
    union
    select stamp as setting from internal.chat_topics
)

select
    'noise' as input,
    'noise:' || md5(coalesce(string_agg(setting, chr(10) order by setting), '')) as stamp
from noise
union all
select
    'general' as input,
    'general:' || count(*) || ':' || coalesce(max(document_key), 0) as stamp
from internal.documents
