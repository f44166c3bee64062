-- Records read from the input files
--
-- A record is skipped if it is a retweet or is not a post. A duplicate is a tweet that was already
-- stored.
select
    format,
    count(*) as n_files,
    cast(sum(n_read) as bigint) as n_read,
    cast(sum(n_stored) as bigint) as n_stored,
    cast(sum(n_duplicate) as bigint) as n_duplicate,
    cast(sum(n_skipped) as bigint) as n_skipped,
    cast(sum(n_retweets) as bigint) as n_retweets,
    cast(sum(n_rejected) as bigint) as n_rejected,
    count(*) filter (where is_cut_off) as n_cut_off
from sources
group by format
order by format
