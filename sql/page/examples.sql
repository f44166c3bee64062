-- Example tweets
--
-- Tweets are chosen for their contrast, so they can differ even where the groups do not.
select
    discovery_id,
    word,
    group_name,
    place,
    text,
    cast(created_at as date) as day,
    user_id
from discovery_examples
