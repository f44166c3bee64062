-- One row is a region's tweets of one length. `cumulative_share` includes all shorter tweets.
create or replace view corpus_by_length as
select
    region,
    length,
    count(*) as n_tweets,
    n_tweets / sum(n_tweets) over whole as share,
    sum(n_tweets) over (whole order by length) / sum(n_tweets) over whole as cumulative_share
from main.tweets
group by region, length
window whole as (partition by region)
order by region, length
