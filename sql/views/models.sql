-- A model of a filter in one group of tweets: by default, in one region.
create or replace view models as
select
    runs.model_id,
    runs.filter,
    runs.region,
    runs.profile,
    runs.engine,
    runs.seed,
    runs.settings,
    runs.n_users,
    runs.n_tweets,
    runs.n_documents,
    embeddings.n_tokens,
    embeddings.vocab_size,
    embeddings.seconds,
    runs.is_current,
    runs.is_control,
    runs.control_of,
    runs.params,
    embeddings.n_tokens_before_min_count,
    embeddings.threads,
    embeddings.trained_at,
    embeddings.versions,
    embeddings.content,
    runs.selection_sql,
    runs.group_by,
    runs.group_name,
    runs.recipe_id,
    runs.cohort_id
from internal.stamped_runs as runs
inner join internal.embeddings as embeddings on runs.embedding_id = embeddings.embedding_id
order by runs.model_id
