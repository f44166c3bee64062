-- Tweets of the first n calendar years, in UTC. The range is the whole corpus's, not a region's.
-- Needs: created_at
--
-- Stray years do not start the range. They are those before a gap of two empty years or more, if
-- together they hold at most 1% of the dated tweets, or one tweet among ten or more.
create or replace macro first_years(n) as table
    with by_year as (
        select
            year(created_at) as year,
            count(*) as n_tweets,
            count(*) filter (
                where cast(created_at as date) in ('1900-01-01', '1904-01-01')
                or cast(created_at as date) between '1969-12-31' and '1970-01-31'
            ) as n_placeholders
        from tweets
        where created_at is not null
        group by all
    ),

    gaps as (
        select
            year,
            year - lag(year) over in_order - 1 as n_empty_years,
            sum(n_tweets) over in_order - n_tweets as n_earlier,
            -- Far from all other dates, placeholders are stray however many there are.
            n_earlier - case
                when n_empty_years >= 10 then sum(n_placeholders) over in_order else 0
            end as n_stray,
            sum(n_tweets) over () as n_dated
        from by_year
        window in_order as (order by year)
    ),

    cutoffs as (
        select
            max(year) as first_year,
            max(year) + n - 1 as last_year
        from gaps
        where
            n_earlier = 0
            or (n_empty_years >= 2 and n_dated >= 10 and n_stray <= greatest(n_dated / 100, 1))
    )

    select tweets.*
    from tweets
    cross join cutoffs
    where year(tweets.created_at) between cutoffs.first_year and cutoffs.last_year
