-- One row is a valid record, stored or repeated, with the values from its own file.
create or replace view internal.records as
with stored as (
    select
        source_id,
        position,
        tweet_key,
        region,
        tweet_id,
        'stored' as outcome,
        struct_pack(
            user_id, created_at, text, lang, kind, length, followers, friends,
            extra := cast(extra as varchar), digest
        ) as own
    from internal.own_values
)

select * from stored
union all
select
    repeats.* exclude (own),
    coalesce(repeats.own, stored.own) as own
from internal.repeats as repeats
left join stored on repeats.region = stored.region and repeats.tweet_id = stored.tweet_id
