-- One of the models $1, with where its vectors are stored and how long they are.
select
    runs.model_id,
    embeddings.embedding_id,
    cast(recipes.params ->> 'vector_size' as integer) as n_dimensions
from internal.runs as runs
inner join internal.recipes as recipes on runs.recipe_id = recipes.recipe_id
inner join internal.embeddings as embeddings on runs.content = embeddings.content
where list_contains($1, runs.model_id)
