-- Tweets of users who have low to high tweets in the region, inclusive. A null high is no limit.
-- Needs: user_id
create or replace macro users_between(low, high) as table
    with users as (
        select
            region,
            user_id,
            count(*) as n_tweets
        from tweets
        group by region, user_id
    )

    select tweets.*
    from tweets
    inner join users on tweets.region = users.region and tweets.user_id = users.user_id
    where users.n_tweets >= low and (high is null or users.n_tweets <= high)
