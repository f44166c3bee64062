-- Tweets at most d tokens shorter than the mean over users of the user's longest.
-- Needs: user_id
create or replace macro length_near_max(d) as table
    with users as (
        select
            region,
            max(length) as longest
        from tweets
        where user_id is not null
        group by region, user_id
    ),

    cutoffs as (
        select
            region,
            cast(round(avg(longest) - d) as integer) as min_length
        from users
        group by region
    )

    select tweets.*
    from tweets
    inner join cutoffs on tweets.region = cutoffs.region
    where tweets.user_id is not null and tweets.length >= cutoffs.min_length
