-- Tweets at most d tokens longer than the mean over users of the user's shortest.
-- Needs: user_id
create or replace macro length_near_min(d) as table
    with users as (
        select
            region,
            min(length) as shortest
        from tweets
        where user_id is not null
        group by region, user_id
    ),

    cutoffs as (
        select
            region,
            cast(round(avg(shortest) + d) as integer) as max_length
        from users
        group by region
    )

    select tweets.*
    from tweets
    inner join cutoffs on tweets.region = cutoffs.region
    where tweets.user_id is not null and tweets.length <= cutoffs.max_length
