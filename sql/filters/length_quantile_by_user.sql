-- Tweets at least as long as quantile q of the users' mean lengths.
-- Needs: user_id
create or replace macro length_quantile_by_user(q) as table
    with users as (
        select
            region,
            avg(length) as mean_length
        from tweets
        where user_id is not null
        group by region, user_id
    ),

    cutoffs as (
        select
            region,
            cast(round(round(quantile_cont(mean_length, q), 6)) as integer) as min_length
        from users
        where case when q >= 0 then true else error('q is a quantile from 0 to 1') end
        group by region
    )

    select tweets.*
    from tweets
    inner join cutoffs on tweets.region = cutoffs.region
    where tweets.user_id is not null and tweets.length >= cutoffs.min_length
