-- One row is a word's vector in a model. `rank` is 1 for the most frequent word.
create or replace view vectors as
select
    runs.model_id,
    vectors.* exclude (embedding_id, group_number)
from internal.runs as runs
inner join internal.embeddings as embeddings on runs.content = embeddings.content
inner join internal.vectors as vectors on embeddings.embedding_id = vectors.embedding_id
