-- One row is a region's tweets in one calendar year (UTC), or with no date if `year` is null.
-- Table 4 of Milovanović (2023).
create or replace view corpus_by_year as
select
    region,
    year(created_at) as year,
    count(distinct user_id) as n_users,
    count(*) as n_tweets
from main.tweets
group by all
order by region, year
