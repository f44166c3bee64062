-- One row is a model of a filter in one group of tweets: by default, in one region.
--
-- - `settings`: the parameters that differ from the defaults, and any older revision. It is only a
--   label, so join and group on `recipe_id`.
-- - `n_tokens`: the tokens of the words that reach the minimum count, before subsampling.
-- - `is_current`: false once the tweets, the filter or another input has changed.
-- - `control_of`: for a control, the filter whose size it matches.
-- - `content`: a digest of the text, the recipe and the seed. Equal contents share their vectors.
-- - `group_by`, `group_name`: the grouping and the group. `region` is null in other groupings.
-- - `cohort_id`: equal for the models that share an engine, parameters and a grouping.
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
