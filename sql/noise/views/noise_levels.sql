-- What one noise rule says of a tweet: 'normal', 'suspicious', 'noisy', or null if it abstains.
create or replace view noise_levels as
with tweets as not materialized (select * from main.tweets)  -- noqa: ST03

select * from main.judge_noise()
