-- Tweets from first_year to last_year, inclusive, in UTC.
-- Needs: created_at
create or replace macro years(first_year, last_year) as table
    select *
    from tweets
    where year(created_at) between first_year and last_year
