-- One row is a model that a study asks for, with its size. Tables 9 to 13 of Milovanović (2023).
--
-- - `filter`: the `selection`, followed in brackets by any parameters that differ from the study's.
-- - `status`: 'trained'; 'empty', with the `reason` why there can be no model; or 'waiting', if the
--   model has not been trained, has failed or is stale.
-- - `level`: the number of filters that the selection combines. It is 0 for `all_tweets`.
create or replace view study_models as
select
    runs.study,
    runs.filter,
    runs.region,
    runs.status,
    case when runs.status = 'trained' then runs.model_id end as model_id,
    runs.n_users,
    runs.n_tweets,
    runs.n_documents,
    embeddings.n_tokens,
    embeddings.vocab_size,
    embeddings.seconds,
    runs.reason,
    len(runs.parts) as level,
    runs.position,
    runs.selection,
    runs.seed,
    runs.profile,
    runs.engine,
    runs.settings,
    runs.group_by,
    runs.group_name,
    runs.recipe_id,
    runs.cohort_id,
    runs.study_id
from internal.study_runs as runs
left join internal.embeddings as embeddings on runs.embedding_id = embeddings.embedding_id
order by
    runs.study, runs.group_by, runs.engine, runs.settings, runs.position, runs.group_name, runs.seed
