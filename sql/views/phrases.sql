-- One row is a pair of words, or of shorter phrases, that a model joined into a phrase.
create or replace view phrases as
select
    runs.model_id,
    phrases.first_word || '_' || phrases.second_word as phrase,
    cast(len(string_split(phrase, '_')) as integer) as n_words,
    phrases.* exclude (embedding_id)
from internal.runs as runs
inner join internal.embeddings as embeddings on runs.content = embeddings.content
inner join internal.phrases as phrases on embeddings.embedding_id = phrases.embedding_id
