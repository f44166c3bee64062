-- Example tweets
--
-- The tweets are chosen to show a contrast, so they can differ even where the groups do not.
select
    examples.discovery_id,
    discoveries.rank,
    examples.word,
    examples.group_name,
    examples.place,
    examples.text,
    cast(examples.created_at as date) as day,
    examples.user_id,
    discoveries.group_by
from discovery_examples as examples
inner join discoveries
    on examples.discovery_id = discoveries.discovery_id and examples.word = discoveries.word
order by examples.discovery_id, discoveries.rank, examples.group_name, examples.place
