-- Store staged_tweets and staged_rejects, which came from staged_files, and count them.
-- Sorting and joining is done on narrow rows; the texts pass through once.

-- Names that differ only in letter case are one region. It keeps the spelling that it has in the
-- database, or else gets the commonest.
create temp table spellings as
with candidates as (
    select
        region,
        count(*) as n_staged,
        false as is_settled
    from staged_tweets
    group by region
    union all by name
    select distinct
        region,
        true as is_settled
    from internal.tweets
    union all by name
    select
        'unknown' as region,
        true as is_settled
)

select distinct
    region as spelling,
    first_value(region) over (
        partition by lower(region) order by is_settled desc, n_staged desc, region asc
    ) as region
from candidates;

create temp view keyed as
select
    staged_files.key_before + staged_tweets.position as tweet_key,
    staged_files.source_id,
    spellings.region,
    staged_tweets.* exclude (region)
from staged_tweets
inner join staged_files on staged_tweets.file_number = staged_files.file_number
inner join spellings on staged_tweets.region = spellings.spelling;

-- A tweet with no id gets one from its content and its occurrence number within its file, so that
-- loading the file again adds nothing while true repeats stay.
create temp table derived_ids as
with contents as (
    select
        tweet_key,
        source_id,
        region,
        left(
            md5(concat_ws(chr(31), coalesce(user_id, ''), coalesce(epoch_us(created_at), 0), text)),
            24
        ) as content
    from keyed
    where tweet_id is null
)

select
    tweet_key,
    content || '-' || row_number() over (
        partition by source_id, region, content order by tweet_key
    ) as tweet_id
from contents;

create temp view identified as
with with_ids as (
    select
        keyed.* exclude (tweet_id),
        coalesce(keyed.tweet_id, derived_ids.tweet_id) as tweet_id
    from keyed
    left join derived_ids on keyed.tweet_key = derived_ids.tweet_key
)

select
    *,
    md5_number_lower(concat_ws(chr(31), tweet_id, coalesce(user_id, ''), text)) as digest
from with_ids;

-- The first tweet with an id in a region wins. A later one is a duplicate if it has the same author
-- and text, and a conflict otherwise.
create temp table repeats as
with arrivals as (
    select
        tweet_key,
        source_id,
        region,
        tweet_id,
        digest
    from identified
),

claims as (
    select * from arrivals
    union all by name
    select
        stored.tweet_key,
        stored.region,
        stored.tweet_id,
        stored.digest
    from internal.tweets as stored
    semi join arrivals on stored.region = arrivals.region and stored.tweet_id = arrivals.tweet_id
)

select
    tweet_key,
    source_id,
    digest != first_value(digest) over same_id as is_conflict
from claims
window same_id as (partition by region, tweet_id order by tweet_key)
qualify row_number() over same_id > 1;

insert into internal.tweets by name
select identified.* exclude (file_number)
from identified
anti join repeats on identified.tweet_key = repeats.tweet_key;

insert into internal.rejects by name
select
    staged_files.source_id,
    staged_rejects.* exclude (file_number)
from staged_rejects
inner join staged_files on staged_rejects.file_number = staged_files.file_number
union all by name
select
    keyed.source_id,
    keyed.position,
    'its id is known in this region, with another author or text' as reason,
    cast(to_json(struct_pack(
        keyed.tweet_id, keyed.user_id, keyed.region, keyed.created_at, keyed.text, keyed.lang,
        keyed.kind, keyed.followers, keyed.friends, keyed.extra
    )) as varchar) as record
from keyed
inner join repeats on keyed.tweet_key = repeats.tweet_key
where repeats.is_conflict;

-- Each count is taken from what was stored, so the table's check that they add up is a real one.
insert into internal.sources by name
select
    files.source_id,
    files.path,
    files.format,
    files.mapping,
    files.region,
    files.n_read,
    files.n_skipped,
    (
        select count(*) from internal.tweets as stored
        where stored.source_id = files.source_id
    ) as n_stored,
    (
        select count(*) from repeats
        where repeats.source_id = files.source_id and not repeats.is_conflict
    ) as n_duplicate,
    (
        select count(*) from internal.rejects as rejects
        where rejects.source_id = files.source_id
    ) as n_rejected,
    now() as ingested_at
from staged_files as files;

update internal.canen_db
set last_tweet_key = (
    select max(staged_files.key_before + staged_files.last_position) from staged_files
);
