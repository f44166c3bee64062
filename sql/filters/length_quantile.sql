-- Tweets at least as long as quantile q of their region's lengths, to the nearest integer.
create or replace macro length_quantile(q) as table
    with cutoffs as (
        select
            region,
            -- The inner round undoes floating-point error, which could tip a half the wrong way.
            cast(round(round(quantile_cont(length, q), 6)) as integer) as min_length
        from tweets
        where case when q >= 0 then true else error('q is a quantile from 0 to 1') end
        group by region
    )

    select tweets.*
    from tweets
    inner join cutoffs on tweets.region = cutoffs.region
    where tweets.length >= cutoffs.min_length
