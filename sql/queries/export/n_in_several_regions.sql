-- The number of tweets that the view `selection` has under more than one region.
with repeated as (
    select first_key
    from internal.region_overlaps
    where tweet_key in (select selection.tweet_key from selection)
    group by first_key
    having count(*) > 1
)

select count(*) from repeated
