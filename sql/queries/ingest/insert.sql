-- Store staged_tweets and staged_rejects, which came from staged_files, and count them.
-- Sorting and joining is done on narrow rows; the texts pass through once.

-- Two things show only when a whole file has been read: the order of day and month, and whether a
-- field marks its retweets or their texts must.
create temp view decided as
select
    staged_files.source_id,
    staged_tweets.* exclude (file_number, created_at, if_month_first, kind, looks_retweeted),
    coalesce(
        if(staged_files.is_month_first, staged_tweets.if_month_first, null),
        staged_tweets.created_at
    ) as created_at,
    if(
        staged_files.text_decides and staged_tweets.looks_retweeted, 'retweet', staged_tweets.kind
    ) as kind
from staged_tweets
inner join staged_files on staged_tweets.file_number = staged_files.file_number
where
    staged_files.keeps_retweets
    or not (staged_files.text_decides and staged_tweets.looks_retweeted);

-- Software writes the first day of its calendar where it has no date. Such a day is real only if
-- the corpus has other dates within ten years of it, as a historical one may.
create temp table placeholder_days as
with candidates as (
    select distinct cast(created_at as date) as day
    from decided
    where
        cast(created_at as date) in ('1900-01-01', '1904-01-01')
        -- Seconds that were read as milliseconds fall in this month too.
        or cast(created_at as date) between '1969-12-31' and '1970-01-31'
),

other_dates as (
    select created_at from decided
    union all
    select created_at from internal.tweets
),

early_years as (
    select distinct year(created_at) as year
    from other_dates
    where
        created_at < '1981-01-01'
        and cast(created_at as date) not in (select candidates.day from candidates)
)

select candidates.day
from candidates
anti join early_years on abs(year(candidates.day) - early_years.year) <= 10;

-- A time that is a placeholder or lies in the future. Two days allow for a wrong time zone.
create temp table false_times as
select
    arrival,
    (select canen_db.last_tweet_key from internal.canen_db as canen_db) + arrival as tweet_key,
    source_id,
    created_at
from decided
where
    cast(created_at as date) in (select placeholder_days.day from placeholder_days)
    or created_at > cast(now() as timestamp) + interval 2 day;

insert into internal.spellings by name
select
    source_id,
    region as spelling,
    count(*) as n_tweets
from decided
group by all;

create temp view keyed as
select
    (select canen_db.last_tweet_key from internal.canen_db as canen_db)
    + decided.arrival as tweet_key,
    regions.region,
    decided.created_at as stated_time,
    decided.* exclude (arrival, region, created_at),
    case when false_times.arrival is null then decided.created_at end as created_at
from decided
inner join internal.regions as regions on decided.region = regions.spelling
left join false_times on decided.arrival = false_times.arrival;

-- A tweet with no id gets one from its content and its occurrence number within its file, so that
-- loading the file again adds nothing while true repeats stay.
create temp table derived_ids as
with contents as (
    select
        tweet_key,
        source_id,
        region,
        left(
            md5(concat_ws(
                chr(31), coalesce(user_id, ''), coalesce(epoch_us(stated_time), 0), text
            )),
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
        keyed.* exclude (tweet_id, stated_time),
        coalesce(keyed.tweet_id, derived_ids.tweet_id) as tweet_id
    from keyed
    left join derived_ids on keyed.tweet_key = derived_ids.tweet_key
)

select
    *,
    md5_number_lower(concat_ws(chr(31), tweet_id, coalesce(user_id, ''), text)) as digest
from with_ids;

-- The first tweet with an id in a region is stored, and any later one is a repeat.
create temp table later as
with arrivals as (
    select
        tweet_key,
        source_id,
        region,
        tweet_id
    from identified
),

claims as (
    select * from arrivals
    union all by name
    select
        stored.tweet_key,
        stored.source_id,
        stored.region,
        stored.tweet_id
    from internal.tweets as stored
    semi join arrivals on stored.region = arrivals.region and stored.tweet_id = arrivals.tweet_id
)

select
    tweet_key,
    region,
    tweet_id
from claims
qualify row_number() over (partition by region, tweet_id order by source_id, tweet_key) > 1;

insert into internal.tweets by name
select identified.*
from identified
anti join later on identified.tweet_key = later.tweet_key;

create temp table firsts as
select
    stored.region,
    stored.tweet_id,
    stored.digest,
    hash(
        stored.digest, stored.created_at, stored.lang, stored.kind, stored.followers,
        stored.friends, cast(stored.extra as varchar)
    ) as whole_row
from internal.own_values as stored
semi join later on stored.region = later.region and stored.tweet_id = later.tweet_id;

insert into internal.repeats by name
with compared as (
    select
        identified.*,
        identified.digest != firsts.digest as is_conflict,
        firsts.whole_row != hash(
            identified.digest, identified.created_at, identified.lang, identified.kind,
            identified.followers, identified.friends, identified.extra
        ) as differs
    from identified
    semi join later on identified.tweet_key = later.tweet_key
    inner join firsts on identified.region = firsts.region and identified.tweet_id = firsts.tweet_id
)

select
    source_id,
    position,
    tweet_key,
    region,
    tweet_id,
    if(is_conflict, 'conflict', 'duplicate') as outcome,
    if(differs, struct_pack(
        user_id, created_at, text, lang, kind, length, followers, friends, extra, digest
    ), null) as own
from compared;

insert into internal.rejects by name
select
    staged_files.source_id,
    staged_rejects.* exclude (file_number)
from staged_rejects
inner join staged_files on staged_rejects.file_number = staged_files.file_number;

-- Each count is taken from what was stored, so the table's check that they add up is a real one.
insert into internal.sources by name
select
    staged_files.* exclude (file_number, is_month_first, text_decides, keeps_retweets),
    coalesce(outcomes.n_stored, 0) as n_stored,
    coalesce(outcomes.n_duplicate, 0) as n_duplicate,
    coalesce(outcomes.n_rejected, 0) as n_rejected,
    now() as ingested_at
from staged_files
left join internal.outcomes as outcomes on staged_files.source_id = outcomes.source_id
order by staged_files.source_id;
