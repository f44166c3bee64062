-- Tweets of the first n calendar years, in UTC. The range is the whole corpus's, not a region's.
-- Needs: created_at
create or replace macro first_years(n) as table
    with cutoffs as (
        select
            min(year(created_at)) as first_year,
            min(year(created_at)) + n - 1 as last_year
        from tweets
    )

    select tweets.*
    from tweets
    cross join cutoffs
    where year(tweets.created_at) between cutoffs.first_year and cutoffs.last_year
