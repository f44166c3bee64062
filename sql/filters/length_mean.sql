-- Tweets at least as long as the mean of their region, to the nearest integer.
with cutoffs as (
    select
        region,
        cast(round(avg(length)) as integer) as min_length
    from tweets
    group by region
)

select tweets.*
from tweets
inner join cutoffs on tweets.region = cutoffs.region
where tweets.length >= cutoffs.min_length
