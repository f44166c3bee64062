-- A post in a region.
create or replace view tweets as select * exclude (position, digest) from internal.tweets
