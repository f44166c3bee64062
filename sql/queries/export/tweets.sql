-- One row per tweet in the view `selection`, in region $1 or, if $1 is null, in any region. The
-- order does not depend on how the tweets were loaded.
select
    tweet_id,
    user_id,
    region,
    created_at,
    text,
    lang,
    kind,
    length,
    followers,
    friends,
    extra
from tweets
where tweet_key in (select selection.tweet_key from selection) and region = coalesce($1, region)
order by region, created_at, tweet_id
