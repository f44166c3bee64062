-- One row is the users of a region who have `n_tweets` each.
-- Figures 4 and 5 of Milovanović (2023).
--
-- - `cumulative_users`, `cumulative_tweets`: the shares due to users with at most `n_tweets`.
create or replace view tweets_per_user as
with users as (
    select
        region,
        count(*) as n_tweets
    from main.tweets
    where user_id is not null
    group by region, user_id
)

select
    region,
    n_tweets,
    count(*) as n_users,
    sum(n_users) over so_far / sum(n_users) over whole as cumulative_users,
    sum(n_users * n_tweets) over so_far / sum(n_users * n_tweets) over whole as cumulative_tweets
from users
group by region, n_tweets
window
    whole as (partition by region),
    so_far as (partition by region order by n_tweets)
order by region, n_tweets
