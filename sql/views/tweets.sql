-- One row is a post in a region.
--
-- - `tweet_key`: unique in the database, whereas a `tweet_id` can be in several regions.
-- - `created_at`: in UTC.
-- - `length`: the number of tokens before cleaning.
-- - `extra`: the other columns of the file, as JSON.
create or replace view tweets as select * exclude (position, digest) from internal.tweets
