-- Tweets of the last n calendar years, in UTC. The range is the whole corpus's, not a region's.
-- Needs: created_at
--
-- Stray years do not end the range. They are those after a gap of two empty years or more, if
-- together they hold at most 1% of the dated tweets, or one tweet among ten or more.
create or replace macro last_years(n) as table
    with by_year as (
        select
            year(tweets.created_at) as year,
            count(*) as n_tweets
        from tweets
        -- A database of format 1 may hold times that were in the future when they were loaded.
        anti join main.sources as sources
            on
                tweets.source_id = sources.source_id
                and tweets.created_at > sources.ingested_at + interval 2 day
        where tweets.created_at is not null
        group by all
    ),

    gaps as (
        select
            year,
            lag(year) over in_reverse - year - 1 as n_empty_years,
            sum(n_tweets) over in_reverse - n_tweets as n_later,
            sum(n_tweets) over () as n_dated
        from by_year
        window in_reverse as (order by year desc)
    ),

    cutoffs as (
        select
            min(year) - n + 1 as first_year,
            min(year) as last_year
        from gaps
        where
            n_later = 0
            or (n_empty_years >= 2 and n_dated >= 10 and n_later <= greatest(n_dated / 100, 1))
    )

    select tweets.*
    from tweets
    cross join cutoffs
    where year(tweets.created_at) between cutoffs.first_year and cutoffs.last_year
