-- A tweet, whether it is noise, and the rules that marked it.
create or replace view noise_marks as
with marks as (
    select
        tweet_key,
        list_sort(list(rule) filter (where level = 'noisy')) as noisy,
        list_sort(list(rule) filter (where level = 'suspicious')) as suspicious
    from main.noise_levels
    where level != 'normal'
    group by tweet_key
)

select
    tweets.tweet_key,
    tweets.tweet_id,
    tweets.region,
    main.is_noise(coalesce(len(marks.noisy), 0), coalesce(len(marks.suspicious), 0)) as is_noise,
    coalesce(marks.noisy, []) as noisy,
    coalesce(marks.suspicious, []) as suspicious,
    tweets.text
from main.tweets as tweets
left join marks on tweets.tweet_key = marks.tweet_key
