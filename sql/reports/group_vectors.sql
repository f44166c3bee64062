-- One row is a word's vector in one group of a current discovery.
--
-- The groups' vectors were trained together, in one space, so they can be compared directly.
create or replace view group_vectors as
select
    discoveries.discovery_id,
    list_extract(cast(discoveries.group_names as varchar[]), vectors.group_number) as group_name,
    vectors.rank,
    vectors.word,
    vectors.vector
from internal.stamped_discoveries as discoveries
inner join internal.embeddings as embeddings on discoveries.content = embeddings.content
inner join internal.vectors as vectors on embeddings.embedding_id = vectors.embedding_id
where discoveries.is_current
