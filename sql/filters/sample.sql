-- Each tweet with probability `share`. A larger share keeps a superset.
create or replace macro sample(share, seed := null) as table
    select *
    from tweets
    where main.draw('sample', coalesce(seed, main.run_seed()), tweet_id) < case
        when share between 0 and 1 then share
        else error('sample() takes a share from 0 to 1, such as sample(0.1)')
    end
