-- At most n tweets a user, drawn at random. A larger n keeps a superset.
-- Needs: user_id
create or replace macro cap(n, seed := null) as table
    select *
    from tweets
    where user_id is not null
    -- The second sort key also stops DuckDB from planning a top-n, which cannot spill to disk.
    qualify row_number() over (
        partition by region, user_id
        order by main.draw('cap', coalesce(seed, main.run_seed()), tweet_id), tweet_id
    ) <= n
