-- What the view `selection` keeps of a region, or of all regions together.
with whole as (
    select
        region,
        count(distinct user_id) as n_users,
        count(*) as n_tweets
    from main.tweets
    group by rollup (region)
),

kept as (
    select
        region,
        count(distinct user_id) as n_users,
        count(*) as n_tweets
    from selection
    group by rollup (region)
)

select
    coalesce(whole.region, 'all') as region,
    coalesce(kept.n_users, 0) as n_users,
    whole.n_users as of_users,
    coalesce(kept.n_tweets, 0) as n_tweets,
    whole.n_tweets as of_tweets,
    coalesce(kept.n_tweets, 0) / nullif(whole.n_tweets, 0) as share
from whole
left join kept on whole.region is not distinct from kept.region
order by whole.region nulls last
