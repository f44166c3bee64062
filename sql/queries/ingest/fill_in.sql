-- Fill in what the tweets of the table `batch` lack from their duplicates: a date, a language,
-- a count, a key of `extra`, or a kind other than the default, 'tweet'. Where several records have
-- a value, the one loaded first is taken.

create temp table merged as
with duplicates as (
    select
        batch.tweet_key,
        list_sort(list(struct_pack(
            repeats.source_id,
            repeats.position,
            created_at := repeats.own['created_at'],
            lang := repeats.own['lang'],
            kind := nullif(repeats.own['kind'], 'tweet'),
            followers := repeats.own['followers'],
            friends := repeats.own['friends'],
            -- As a merge patch of nothing, it loses the keys whose value is null.
            extra := json_merge_patch('{}', coalesce(repeats.own['extra'], '{}'))
        ))) as later
    from internal.repeats as repeats
    inner join batch
        on repeats.region = batch.region and repeats.tweet_id = batch.tweet_id
    where repeats.outcome = 'duplicate' and repeats.own is not null
    group by batch.tweet_key
),

candidates as (
    select
        stored.*,
        duplicates.later,
        json_merge_patch('{}', coalesce(stored.extra, '{}')) as own_extra,
        list_reduce(  -- noqa: PRS
            list_transform(duplicates.later, lambda one: one['extra']),
            lambda earlier, one: json_merge_patch(one, earlier)
        ) as later_extra
    from internal.own_values as stored
    semi join batch on stored.tweet_key = batch.tweet_key
    left join duplicates on stored.tweet_key = duplicates.tweet_key
)

select
    tweet_key,
    struct_pack(created_at, lang, kind, followers, friends, extra) as own,
    struct_pack(
        created_at := coalesce(
            created_at, list_any_value(list_transform(later, lambda one: one['created_at']))
        ),
        lang := coalesce(lang, list_any_value(list_transform(later, lambda one: one['lang']))),
        kind := coalesce(
            nullif(kind, 'tweet'),
            list_any_value(list_transform(later, lambda one: one['kind'])),
            'tweet'
        ),
        followers := coalesce(
            followers, list_any_value(list_transform(later, lambda one: one['followers']))
        ),
        friends := coalesce(
            friends, list_any_value(list_transform(later, lambda one: one['friends']))
        ),
        extra := case
            when not list_has_all(json_keys(own_extra), json_keys(later_extra))
                then json_merge_patch(coalesce(extra, '{}'), later_extra, own_extra)
            else extra
        end
    ) as filled
from candidates;

-- The tweets that change, with the names of the values that they gain.
create temp table changed as
select
    merged.tweet_key,
    merged.filled,
    list_filter(
        json_keys(json_merge_patch(
            '{}', to_json(merged.filled), '{"extra": null}', coalesce(merged.filled['extra'], '{}')
        )),
        lambda name: name not in json_keys(json_merge_patch(
            '{}',
            to_json(struct_pack(
                tweets.created_at, tweets.lang, tweets.kind, tweets.followers, tweets.friends
            )),
            coalesce(tweets.extra, '{}')
        ))
    ) || case when merged.filled['kind'] not in (tweets.kind, 'tweet') then ['kind'] else [] end
        as gained
from merged
inner join internal.tweets as tweets on merged.tweet_key = tweets.tweet_key
where
    merged.filled is distinct from struct_pack(
        tweets.created_at, tweets.lang, tweets.kind, tweets.followers, tweets.friends, tweets.extra
    );

update internal.tweets
set
    created_at = changed.filled['created_at'],
    lang = changed.filled['lang'],
    kind = changed.filled['kind'],
    followers = changed.filled['followers'],
    friends = changed.filled['friends'],
    extra = changed.filled['extra']
from changed
where tweets.tweet_key = changed.tweet_key;

delete from internal.filled_tweets
where tweet_key in (select changed.tweet_key from changed);

insert into internal.filled_tweets by name
select
    tweet_key,
    unnest(own)  -- noqa: AL03
from merged
where tweet_key in (select changed.tweet_key from changed) and filled is distinct from own;
