-- One row per tweet id in the view `selection`, in region $1 or, if $1 is null, in any region.
-- is_derived marks an id that canen-db made up for a tweet that had none.
select
    tweet_id,
    regexp_full_match(tweet_id, '[0-9a-f]{24}-[0-9]+') as is_derived
from tweets
where tweet_key in (select selection.tweet_key from selection) and region = coalesce($1, region)
group by tweet_id
order by length(tweet_id), tweet_id
