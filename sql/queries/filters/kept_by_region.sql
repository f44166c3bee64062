-- One row per region, and one for all: the users and tweets that the view `selection` keeps.
-- In the row for all regions, a tweet that is stored under several regions counts once.
with copies as materialized (select * from internal.region_overlaps),

corpus as (
    select
        tweets.region,
        count(distinct tweets.user_id) as n_users,
        count(*) - count(copies.first_key) + count(distinct copies.first_key) as n_tweets
    from main.tweets as tweets
    left join copies on tweets.tweet_key = copies.tweet_key
    group by rollup (tweets.region)
),

kept as (
    select
        selection.region,
        count(distinct selection.user_id) as n_users,
        count(*) - count(copies.first_key) + count(distinct copies.first_key) as n_tweets
    from selection
    left join copies on selection.tweet_key = copies.tweet_key
    group by rollup (selection.region)
)

select
    coalesce(corpus.region, 'all') as region,
    coalesce(kept.n_users, 0) as n_users,
    corpus.n_users as of_users,
    coalesce(kept.n_tweets, 0) as n_tweets,
    corpus.n_tweets as of_tweets,
    coalesce(kept.n_tweets, 0) / nullif(corpus.n_tweets, 0) as share
from corpus
left join kept on corpus.region is not distinct from kept.region
order by corpus.region nulls last
