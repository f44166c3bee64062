-- One row is a region, with its size. Table 1 of Milovanović (2023).
--
-- - `total_length`: the number of tokens before cleaning.
create or replace view corpus_by_region as
select
    region,
    count(distinct user_id) as n_users,
    count(*) as n_tweets,
    cast(sum(length) as bigint) as total_length,
    avg(length) as mean_length,
    year(min(created_at)) as first_year,
    year(max(created_at)) as last_year
from main.tweets
group by region
order by region
